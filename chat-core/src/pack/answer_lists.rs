//! Makes entries of the questions and answers in a sheet or a Markdown file, where nobody names them.

use std::collections::BTreeMap;
use std::ops::Range;

use ahash::AHashMap;
use toml::Spanned;

use super::answers::{AnswerEntry, AnswerFile, BadText, tidy_answer, tidy_question};
use super::headings::{has_question_mark, is_question, is_surely_a_heading};
use super::sheet::{self, ANSWERS};
use super::{Fault, Lines, PackFile, RowFaults, Severity, markdown, with_unix_line_ends};
use crate::text::{fold, slug};

const MAX_WORDS_IN_SHORT_ANSWER: usize = 3;
const ADD_A_HEADER: &str =
    "start the sheet with a row that calls one column `Question` and the other `Answer`";

/// A question of a sheet, with the answers from all the rows that ask it.
struct Asked {
    question: Spanned<String>,
    answers: BTreeMap<String, Range<usize>>,
}

pub(crate) fn read(file: &PackFile, faults: &mut Vec<Fault>) -> AnswerFile {
    let text = with_unix_line_ends(&file.text);
    let lines = Lines::new(file.path.clone(), &text);
    let mut left_out = RowFaults::default();
    let entries = if file.path.to_lowercase().ends_with(".md") {
        read_markdown(&text, &lines, &mut left_out, faults)
    } else {
        read_sheet(&text, &lines, &mut left_out, faults)
    };
    if entries.is_empty() && left_out.is_empty() {
        faults.push(
            lines
                .origin(0..0)
                .fault(Severity::Warning, "the sheet has no rows"),
        );
    }
    faults.extend(left_out.into_faults(!entries.is_empty()));
    AnswerFile { lines, entries }
}

/// The same for questions that differ only in case and punctuation, but not for those about `::home` and `/home`,
/// or `C` and `C++`.
pub(crate) fn wording(question: &str) -> String {
    let question = fold(question).replace('-', " ");
    let words = question.split(' ').map(|word| {
        let word = word.trim_start_matches(['"', '\'', '`', '(', '“', '¿']);
        word.trim_end_matches(|letter: char| !letter.is_alphanumeric() && !"+#".contains(letter))
    });
    Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ")
}

fn read_markdown(
    text: &str,
    lines: &Lines,
    left_out: &mut RowFaults,
    faults: &mut Vec<Fault>,
) -> Vec<AnswerEntry> {
    let (sections, omissions) = markdown::read(text);
    let fault = |it: markdown::Omission| {
        lines
            .origin(it.offset..it.offset)
            .fault(it.severity, it.message)
    };
    faults.extend(omissions.into_iter().map(fault));
    if sections.is_empty() {
        let message = "the file has no question; write each as a heading, such as `## How do I vote?`, with its answer under it";
        left_out.add(lines.origin(0..0), message);
    }
    let mut first_lines = AHashMap::new();
    let mut entries = Vec::new();
    for section in sections {
        let mut questions = Vec::new();
        let answer = tidy_answer(section.answer.get_ref());
        for question in section.questions {
            let origin = lines.origin(question.span());
            let first_line = *first_lines
                .entry(wording(question.get_ref()))
                .or_insert(origin.line);
            match (tidy_question(question.get_ref()), &answer) {
                (_, Err(BadText::EmptyAnswer)) => {
                    left_out.add(origin, "the question has no text under it")
                }
                (Err(cause), _) => left_out.add(origin, cause),
                (_, Err(cause)) => left_out.add(origin, cause),
                _ if first_line != origin.line => {
                    let message = format!(
                        "line {first_line} has the same question; say in each what it is about"
                    );
                    left_out.add(origin, message);
                }
                (Ok(text), _) => questions.push(Spanned::new(question.span(), text)),
            }
        }
        let answers = answer.map(|text| Spanned::new(section.answer.span(), text));
        entries.extend(entry(questions, Vec::from_iter(answers), lines));
    }
    entries
}

fn read_sheet(
    text: &str,
    lines: &Lines,
    left_out: &mut RowFaults,
    faults: &mut Vec<Fault>,
) -> Vec<AnswerEntry> {
    let mut pairs = Vec::new();
    for row in sheet::read(text, &ANSWERS) {
        let span = row.span();
        let pair = row.into_inner().map_err(|cause| cause.to_string());
        match pair.and_then(|pair| tidy_pair(&pair).map_err(|cause| cause.to_string())) {
            Ok(pair) => pairs.push(Spanned::new(span, pair)),
            Err(cause) => left_out.add(lines.origin(span), cause),
        }
    }
    if let Some(first) = pairs.first().filter(|_| !sheet::has_header(text, &ANSWERS)) {
        let (origin, texts) = (
            lines.origin(first.span()),
            Vec::from_iter(pairs.iter().map(Spanned::get_ref)),
        );
        if is_unclear(&texts) {
            left_out.add(
                origin,
                format!("it is unclear which column holds the questions; {ADD_A_HEADER}"),
            );
            return Vec::new();
        } else if may_start_with_a_header(&texts) {
            let message = format!(
                "this row is read as a question and its answer; if it is a header, {ADD_A_HEADER} instead"
            );
            faults.push(origin.fault(Severity::Warning, message));
        }
    }
    group_by_answers(group_by_question(pairs), lines)
}

fn tidy_pair([question, answer]: &[String; 2]) -> Result<[String; 2], BadText> {
    Ok([tidy_question(question)?, tidy_answer(answer)?])
}

/// Whether a sheet without a header has half of one, or seems to have its answers first.
fn is_unclear(pairs: &[&[String; 2]]) -> bool {
    let count =
        |side: usize, test: fn(&str) -> bool| pairs.iter().filter(|pair| test(&pair[side])).count();
    let question_count = count(0, is_question);
    pairs[0].iter().any(|cell| is_surely_a_heading(cell))
        || count(1, has_question_mark) > question_count
        || (question_count == 0 && count(1, is_question) * 2 > pairs.len())
}

/// Whether only the first row is like "Frage,Antwort".
fn may_start_with_a_header(pairs: &[&[String; 2]]) -> bool {
    let is_label = |cell: &String| {
        let is_plain = cell
            .chars()
            .all(|letter| letter.is_alphabetic() || letter == ' ');
        is_plain && cell.starts_with(char::is_uppercase) && is_short(cell)
    };
    let is_labels = |pair: &&[String; 2]| pair.iter().all(is_label);
    pairs.len() > 1 && is_labels(&pairs[0]) && !pairs[1..].iter().any(is_labels)
}

fn is_short(text: &str) -> bool {
    text.split(' ').count() <= MAX_WORDS_IN_SHORT_ANSWER
}

fn group_by_question(pairs: Vec<Spanned<[String; 2]>>) -> Vec<Asked> {
    let mut positions = AHashMap::new();
    let mut asked = Vec::new();
    for pair in pairs {
        let (span, [question, answer]) = (pair.span(), pair.into_inner());
        let position = *positions.entry(wording(&question)).or_insert_with(|| {
            asked.push(Asked {
                question: Spanned::new(span.clone(), question),
                answers: BTreeMap::new(),
            });
            asked.len() - 1
        });
        asked[position].answers.entry(answer).or_insert(span);
    }
    asked
}

/// Groups questions into one entry if they have exactly the same answers. Sharing one answer is not enough:
/// two questions with a "Yes." in common would then get each other's other answers. Short answers suit many
/// unrelated questions, so they join only adjacent rows.
fn group_by_answers(asked: Vec<Asked>, lines: &Lines) -> Vec<AnswerEntry> {
    let mut entries = Vec::<AnswerEntry>::new();
    let mut positions = BTreeMap::<Vec<String>, usize>::new();
    let mut previous_texts = Vec::new();
    for Asked { question, answers } in asked {
        let texts: Vec<_> = answers.keys().cloned().collect();
        let may_join = texts == previous_texts || !texts.iter().all(|text| is_short(text));
        previous_texts.clone_from(&texts);
        if let Some(&position) = positions.get(&texts).filter(|_| may_join) {
            entries[position].questions.push(question);
            continue;
        }
        positions.insert(texts, entries.len());
        let answers = answers
            .into_iter()
            .map(|(text, span)| Spanned::new(span, text));
        entries.extend(entry(vec![question], answers.collect(), lines));
    }
    entries
}

/// The first question names the entry.
fn entry(
    questions: Vec<Spanned<String>>,
    answers: Vec<Spanned<String>>,
    lines: &Lines,
) -> Option<AnswerEntry> {
    let first = questions.first()?;
    Some(AnswerEntry {
        name: slug(first.get_ref()),
        is_unnamed: true,
        origin: lines.origin(first.span()),
        questions,
        answers,
        open: None,
        replace: false,
        enabled: None,
    })
}
