//! All that the page has taught: the texts of the lessons file and the answers file, which change together.

use botchat_core::tooling::slug;
use botchat_core::{Content, Utterance};

use super::answers::{self, Entry, intent_of};
use super::review::words_of;
use super::{Lesson, TeachError, lessons};

const MAX_NAME_CHARS: usize = 40;
/// An answer this short, such as "Yes.", can suit unrelated questions.
const MAX_WORDS_IN_SHORT_ANSWER: usize = 3;

#[derive(Clone, PartialEq)]
pub(super) struct Taught {
    pub lessons: String,
    pub answers: String,
}

impl Taught {
    /// Returns what the lesson replaces.
    pub fn add_lesson(
        &mut self,
        lesson: &Lesson,
        content: &Content,
    ) -> Result<Vec<Lesson>, TeachError> {
        let before = self.clone();
        let replaced = self.vacate(&lesson.text, &lesson.intent, content)?;
        let new = read(&lesson.text, content);
        let mut is_there = false;
        for other in lessons::list(&self.lessons)? {
            let old = read(&other.text, content);
            is_there |= words_of(&old) == words_of(&new) && old.tagged().eq(new.tagged());
            let is_answer = |it: &Lesson| content.summary(&it.intent).is_answer;
            let is_told_apart = is_answer(lesson) || is_answer(&other);
            if other.intent != lesson.intent && old.tagged().eq(new.tagged()) && !is_told_apart {
                return Err(TeachError::ReadsAlike(other));
            }
        }
        if !is_there {
            self.lessons = lessons::with(&self.lessons, lesson)?;
        }
        self.drop_lessons_of_gone_entries(&before)?;
        Ok(replaced)
    }

    /// Returns the entry's intent, and what its questions replace. `edited` names the entry that it rewrites.
    pub fn add_answer(
        &mut self,
        questions: &[String],
        answer: &str,
        edited: Option<&str>,
        content: &Content,
    ) -> Result<(String, Vec<Lesson>), TeachError> {
        let before = self.clone();
        if let Some(name) = edited {
            self.answers = answers::without_entry(&self.answers, name)?;
        }
        let mut replaced = Vec::new();
        for question in questions {
            replaced.extend(self.vacate(question, "", content)?);
        }
        let name = if edited.is_none()
            && let Some(name) = self.extend_entry(questions, answer)?
        {
            name
        } else {
            let free = self.free_name(&questions[0], &before, content)?;
            let name = edited.map_or(free, String::from);
            self.answers = answers::with_entry(&self.answers, &name, questions, answer);
            name
        };
        self.drop_lessons_of_gone_entries(&before)?;
        Ok((intent_of(&name), replaced))
    }

    pub fn remove_answer(&mut self, name: &str) -> Result<Entry, TeachError> {
        let before = self.clone();
        let entry = answers::list(&self.answers)?
            .into_iter()
            .find(|it| it.name == name);
        self.answers = answers::without_entry(&self.answers, name)?;
        self.drop_lessons_of_gone_entries(&before)?;
        entry.ok_or(TeachError::NoSuchLesson)
    }

    /// A line has one meaning, so this takes the lines with its very words out of every intent but `kept`.
    fn vacate(
        &mut self,
        line: &str,
        kept: &str,
        content: &Content,
    ) -> Result<Vec<Lesson>, TeachError> {
        let words = words_of(&read(line, content));
        let is_rival =
            |it: &Lesson| it.intent != kept && words_of(&read(&it.text, content)) == words;
        let mut rivals = lessons::list(&self.lessons)?;
        rivals.retain(is_rival);
        for rival in &rivals {
            self.lessons = lessons::without(&self.lessons, rival)?;
        }
        for entry in answers::list(&self.answers)? {
            for (index, text) in entry.questions.into_iter().enumerate().rev() {
                let intent = intent_of(&entry.name);
                let question = Lesson { text, intent };
                if is_rival(&question) {
                    self.answers = answers::without_question(&self.answers, &entry.name, index)?;
                    rivals.push(question);
                }
            }
        }
        Ok(rivals)
    }

    /// Adds the questions to an entry that has this answer, as two such entries would compete for a line.
    fn extend_entry(
        &mut self,
        questions: &[String],
        answer: &str,
    ) -> Result<Option<String>, TeachError> {
        let is_telling = answer.split_whitespace().count() > MAX_WORDS_IN_SHORT_ANSWER;
        let mut entries = answers::list(&self.answers)?.into_iter();
        let Some(Entry { name, .. }) = entries.find(|it| is_telling && it.answers == [answer])
        else {
            return Ok(None);
        };
        let add = |file: String, question: &String| answers::with_question(&file, &name, question);
        let Some(extended) = questions.iter().try_fold(self.answers.clone(), add) else {
            return Ok(None);
        };
        self.answers = extended;
        Ok(Some(name))
    }

    /// A name that another file has would change that file's entry.
    fn free_name(
        &self,
        question: &str,
        before: &Self,
        content: &Content,
    ) -> Result<String, TeachError> {
        let (own, gone) = (self.intents()?, self.gone_intents(before)?);
        let stem = slug(&question.chars().take(MAX_NAME_CHARS).collect::<String>());
        let stem = if stem.is_empty() { "line" } else { &stem };
        let is_free = |name: &String| {
            let intent = intent_of(name);
            !own.contains(&intent)
                && (gone.contains(&intent) || !content.intents().contains(&intent))
        };
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        let mut names = [stem.to_owned()].into_iter().chain(numbered);
        Ok(names.find(is_free).unwrap_or_default())
    }

    /// A lesson for an answer that is gone would leave its line with no reply.
    fn drop_lessons_of_gone_entries(&mut self, before: &Self) -> Result<(), TeachError> {
        let gone = self.gone_intents(before)?;
        for lesson in lessons::list(&self.lessons)? {
            if gone.contains(&lesson.intent) {
                self.lessons = lessons::without(&self.lessons, &lesson)?;
            }
        }
        Ok(())
    }

    fn gone_intents(&self, before: &Self) -> Result<Vec<String>, TeachError> {
        let (mut gone, now) = (before.intents()?, self.intents()?);
        gone.retain(|intent| !now.contains(intent));
        Ok(gone)
    }

    fn intents(&self) -> Result<Vec<String>, TeachError> {
        let entries = answers::list(&self.answers)?;
        Ok(entries.iter().map(|entry| intent_of(&entry.name)).collect())
    }
}

pub(super) fn read(example: &str, content: &Content) -> Utterance {
    let mut utterance = Utterance::default();
    content.read_example(example, &mut utterance);
    utterance
}
