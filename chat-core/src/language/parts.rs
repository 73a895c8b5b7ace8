//! Finds the part of a line that a person would answer, as in "nice im 85. do u pk at all".

use std::ops::Range;

use super::intent::{AFFIRM, DENY, FOLLOW_UP, GREET};
use super::{Language, Utterance};

/// Each sentence has to be classified separately, so only the last few of a long line are looked at.
const MAX_SENTENCE_COUNT: usize = 5;
/// A sentence this short says little without the rest of the line, unless the model is sure of its intent.
const MAX_FRAGMENT_WORDS: usize = 2;
/// How sure the model must be of a question before the main one, for it to get an answer too.
const SECOND_ANSWER_CONFIDENCE: f32 = 0.9;

/// A part of a line that comes before its main one.
pub(crate) struct Part {
    pub utterance: Utterance,
    pub treatment: Treatment,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Treatment {
    Answer,
    /// The part may add topics and notes to the conversation, but gets no reply.
    Note,
    /// A yes or a no, which matters only if the bot has asked something.
    AnswerIfAwaited,
}

/// How strongly a sentence calls for an answer, from weakest to strongest. In a tie, the later sentence wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Call {
    None,
    Courtesy,
    UnclearQuestion,
    ClearStatement,
    MarkedQuestion,
    ClearQuestion,
}

impl Language {
    /// Replaces the line with its main part, if it has one, and returns the other parts, which are handled
    /// first.
    pub fn split(&self, line: &mut Utterance) -> Vec<Part> {
        if line.is_settled() || line.feeling.needs_care() || line.feeling.is_abusive() {
            return Vec::new();
        }
        let mut parts = self.by_sentence(line).unwrap_or_default();
        if let Some(main) = parts.pop() {
            *line = main.utterance;
        }
        if let Some([first, second]) = self.by_thing(line).or_else(|| self.by_conjunction(line)) {
            parts.push(Part::answered(first));
            *line = second;
        }
        parts
    }

    /// Splits the line into sentences, and returns them with the main one last. Returns `None` if the line is
    /// better read whole.
    fn by_sentence(&self, line: &Utterance) -> Option<Vec<Part>> {
        let ranges = sentence_ranges(line);
        if ranges.len() < 2 || self.is_near_answer(line) {
            return None;
        }
        let read = |range: Range<usize>| self.read_part(line, |index| range.contains(&index));
        let mut sentences: Vec<_> = ranges.into_iter().map(read).collect();
        sentences.retain(|sentence| sentence.word_count() > 0);
        let calls: Vec<_> = (0..sentences.len())
            .map(|index| self.call(index, &sentences))
            .collect();
        let main = (0..calls.len()).max_by_key(|index| calls[*index])?;
        if self.reads_better_whole(line, &sentences, calls[main]) {
            return None;
        }
        // A bot that is not being spoken to may answer whatever follows a greeting.
        let follows_a_greeting = main > 0 && sentences[0].intent(SECOND_ANSWER_CONFIDENCE) == GREET;
        let mut main = sentences.remove(main);
        main.is_open |= follows_a_greeting;
        let earlier = sentences.into_iter().filter_map(|utterance| {
            let treatment = self.treatment(&utterance, &main)?;
            Some(Part {
                utterance,
                treatment,
            })
        });
        let mut parts: Vec<_> = earlier.collect();
        parts.push(Part::answered(main));
        Some(parts)
    }

    fn call(&self, index: usize, sentences: &[Utterance]) -> Call {
        let sentence = &sentences[index];
        let is_last = index + 1 == sentences.len();
        let is_fragment = sentence.word_count() <= MAX_FRAGMENT_WORDS;
        let is_firm = self.has_firm_intent(sentence);
        if is_firm && self.intents.get(&sentence.intent).aside {
            let is_courtesy = is_last && sentence.word_count() > 1;
            return if is_courtesy {
                Call::Courtesy
            } else {
                Call::None
            };
        } else if is_firm && sentence.intent == FOLLOW_UP {
            // A follow-up such as "and you?" means something only after an earlier sentence.
            let follows_intents = sentences[..index]
                .iter()
                .all(|earlier| self.has_firm_intent(earlier));
            let can_lean = index > 0 && (follows_intents || sentence.things().next().is_some());
            return if can_lean && is_last {
                Call::MarkedQuestion
            } else {
                Call::None
            };
        }
        let is_clear = is_firm || (!sentence.theme.is_empty() && !is_fragment);
        let is_question = self.manner.is_question(sentence) && (is_last || !is_fragment || is_firm);
        match (is_question, is_clear) {
            (true, true) => Call::ClearQuestion,
            (true, false) if is_fragment => Call::None,
            (true, false) if sentence.tokens.last() == Some("?") => Call::MarkedQuestion,
            (true, false) => Call::UnclearQuestion,
            (false, true) => Call::ClearStatement,
            (false, false) => Call::None,
        }
    }

    /// Whether the line should not be split. In "lobsters, how much?" the intent needs both halves, and "yes
    /// please, thanks" must stay a yes.
    fn reads_better_whole(&self, line: &Utterance, sentences: &[Utterance], call: Call) -> bool {
        let is_firm = self.has_firm_intent(line);
        let is_of_one_sentence = sentences
            .iter()
            .any(|sentence| sentence.intent == line.intent);
        let opens_with_an_answer = sentences
            .first()
            .is_some_and(|first| [AFFIRM, DENY].contains(&first.intent.as_str()));
        match call {
            Call::None => true,
            Call::ClearQuestion => false,
            Call::MarkedQuestion => is_firm && !is_of_one_sentence,
            Call::ClearStatement => self.is_request(line),
            Call::UnclearQuestion | Call::Courtesy => is_firm || opens_with_an_answer,
        }
    }

    /// Splits a request about two entities: "mining and fishing lvl" becomes "mining lvl" and "fishing lvl".
    fn by_thing(&self, line: &Utterance) -> Option<[Utterance; 2]> {
        let about = &self.intents.get(&line.intent).about;
        let [first, second] = line.tags.array_windows().find(|[first, second]| {
            let between = first.tokens.end..second.tokens.start;
            let mut conjunctions = self.lexicon.grammar.conjunctions.places(&line.tokens);
            first.kind == second.kind
                && first.id != second.id
                && first.is_thing()
                && about.contains(&first.kind)
                && !first.is_passed_over
                && conjunctions.any(|place| place == between)
        })?;
        let cuts = [
            first.tokens.end..second.tokens.end,
            first.tokens.start..second.tokens.start,
        ];
        let parts = cuts.map(|cut| self.read_part(line, |index| !cut.contains(&index)));
        (parts[0].intent == parts[1].intent && self.is_request(&parts[0])).then_some(parts)
    }

    /// Splits two questions that a conjunction joins, as in "whats ur name and what lvl are you".
    fn by_conjunction(&self, line: &Utterance) -> Option<[Utterance; 2]> {
        let mut places = self.lexicon.grammar.conjunctions.places(&line.tokens);
        let place = places.find(|place| place.start > 1)?;
        let first = self.read_part(line, |index| index < place.start);
        let second = self.read_part(line, |index| index >= place.end);
        let is_asked = |part: &Utterance| self.is_request(part) && self.manner.is_question(part);
        let are_two = is_asked(&first) && is_asked(&second) && first.intent != second.intent;
        (are_two && !self.only_leads_up(&first) && !self.is_near_answer(line))
            .then_some([first, second])
    }

    /// Decides what to do with a sentence other than the main one. Returns `None` if it is to be ignored.
    fn treatment(&self, sentence: &Utterance, main: &Utterance) -> Option<Treatment> {
        let is_request = self.is_request(sentence) && sentence.intent != main.intent;
        let is_second_question = is_request
            && sentence.confidence >= SECOND_ANSWER_CONFIDENCE
            && self.manner.is_question(sentence)
            && !self.only_leads_up(sentence);
        let has_subject = sentence.things().next().is_some() || self.names_the_unknown(sentence);
        if is_second_question {
            Some(Treatment::Answer)
        } else if is_request || has_subject {
            Some(Treatment::Note)
        } else {
            // In "ok, where is varrock", the "ok" only opens a new question, and is not a yes.
            let is_answer = [AFFIRM, DENY].contains(&sentence.intent(SECOND_ANSWER_CONFIDENCE));
            (is_answer && main.things().next().is_none()).then_some(Treatment::AnswerIfAwaited)
        }
    }

    /// Whether the part mentions something that no pack knows, which a later "it" may refer to.
    pub fn names_the_unknown(&self, part: &Utterance) -> bool {
        part.word_count() > MAX_FRAGMENT_WORDS
            && part.things().next().is_none()
            && self.lexicon.has_unfamiliar_word(part)
    }

    /// Whether the part only introduces the question after it, as "can you help me" does by naming nothing.
    fn only_leads_up(&self, part: &Utterance) -> bool {
        self.lacks_its_topic(part) && part.things().next().is_none()
    }

    fn is_request(&self, part: &Utterance) -> bool {
        self.has_firm_intent(part)
            && part.intent != FOLLOW_UP
            && !self.intents.get(&part.intent).aside
    }

    fn read_part(&self, line: &Utterance, is_kept: impl Fn(usize) -> bool) -> Utterance {
        let numbered = line.tokens().enumerate();
        let kept = numbered.filter(|(index, _)| is_kept(*index));
        let words: Vec<_> = kept.map(|(_, word)| word).collect();
        let mut part = Utterance::default();
        self.find_intent(&words.join(" "), &mut part);
        self.read_form_and_theme(&mut part);
        (part.feeling, part.screening) = (line.feeling, line.screening);
        part
    }
}

impl Part {
    fn answered(utterance: Utterance) -> Self {
        Self {
            utterance,
            treatment: Treatment::Answer,
        }
    }
}

/// Returns the token ranges of the last few sentences. A sentence ends at a comma, a stop or a question mark.
fn sentence_ranges(line: &Utterance) -> Vec<Range<usize>> {
    let tokens = &line.tokens;
    let is_start = |index: &usize| {
        tokens.get(index - 1) == Some("?") || tokens.pauses().any(|pause| pause == *index)
    };
    let starts = (1..tokens.len()).rev().filter(is_start).chain([0]);
    let mut end = tokens.len();
    let ranges = starts.map(|start| start..std::mem::replace(&mut end, start));
    let mut ranges: Vec<_> = ranges.take(MAX_SENTENCE_COUNT).collect();
    ranges.reverse();
    ranges
}
