//! Turns Markdown into lines of plain text, and keeps of its layout only what marks a question.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::html::{self, Piece};
use crate::pack::cells::one_line;
use crate::pack::headings::{has_question_mark, question_and_answer_columns};

/// The level of a heading that is not made with `#`, such as `<summary>`. It is under any that is.
pub(super) const LOWEST_LEVEL: usize = 7;

#[derive(Default)]
pub(super) struct Line {
    pub text: String,
    /// Where it starts in the file.
    pub offset: usize,
    pub shape: Shape,
    /// How much of its start is bold, in bytes.
    pub bold_length: usize,
    /// Its number, if it starts an item of a numbered list.
    pub number: Option<u64>,
    /// The addresses of its links, each with where it belongs in the text.
    addresses: Vec<(usize, String)>,
    /// It has text outside links to other parts of the page, unlike "Back to top".
    has_own_text: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Shape {
    Heading(usize),
    #[default]
    Paragraph,
    /// A further line of a paragraph.
    Continuation,
    /// An item of a list, a row of a table or a line of code.
    Item,
    /// An image or a comment. It says nothing, but the headings around it are not in a row.
    Gap,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Loss {
    #[error("a bot cannot show an image, so it is left out")]
    Image,
    #[error("players cannot open `{0}`, so it is left out; write the whole address")]
    LocalLink(String),
    #[error("this block of code or comment is never closed, and hides the questions below it")]
    Unclosed,
}

#[derive(Default)]
pub(super) struct Page {
    pub lines: Vec<Line>,
    /// What no bot can say, and where it is.
    pub losses: Vec<(usize, Loss)>,
    line: Line,
    /// Where the current event starts.
    offset: usize,
    /// How many elements are open whose text is not said.
    hidden_depth: usize,
    bold_depth: usize,
    is_in_code: bool,
    is_in_footnote: bool,
    html: String,
    /// The open link's address, and where its text starts.
    link: Option<(String, usize)>,
    /// For each open list, its next number.
    lists: Vec<Option<u64>>,
    headings: Vec<String>,
    cells: Vec<String>,
}

impl Line {
    /// The text from a byte on, with each link's address after its words.
    pub fn said_from(&self, start: usize) -> String {
        let mut text = self.text.clone();
        for (place, address) in self.addresses.iter().rev().filter(|it| it.0 > start) {
            text.insert_str(*place, &format!(" ({address})"));
        }
        one_line(&text[start..])
    }
}

impl Page {
    pub fn read(text: &str) -> Self {
        let options = Options::ENABLE_TABLES
            | Options::ENABLE_STRIKETHROUGH
            | Options::ENABLE_TASKLISTS
            | Options::ENABLE_FOOTNOTES
            | Options::ENABLE_GFM;
        let start = front_matter_length(text);
        let text = &text[start..];
        let mut page = Self::default();
        for (event, span) in Parser::new_ext(text, options).into_offset_iter() {
            page.offset = start + span.start;
            page.take(event, text.get(span).unwrap_or_default());
        }
        page.start_line(Shape::Paragraph);
        page
    }

    fn take(&mut self, event: Event, written: &str) {
        match event {
            Event::Start(tag) => self.open(tag, written),
            Event::End(tag) => self.close(tag, written),
            Event::Text(text) if self.is_in_code => {
                for line in text.lines() {
                    self.write(line);
                    self.start_line(Shape::Item);
                }
            }
            Event::Text(text) | Event::Code(text) => self.write(&text),
            Event::Html(html) => self.html.push_str(&html),
            Event::InlineHtml(html) => self.take_html(&html),
            Event::SoftBreak | Event::HardBreak => self.start_line(Shape::Continuation),
            _ => {}
        }
    }

    fn open(&mut self, tag: Tag, written: &str) {
        match tag {
            Tag::Heading { level, .. } if !self.is_text_above_a_rule(written) => {
                self.start_line(Shape::Heading(level as usize));
            }
            // The first paragraph of an item goes on the item's line.
            Tag::Paragraph if self.line.shape == Shape::Item && self.line.text.is_empty() => {}
            Tag::Heading { .. } | Tag::Paragraph | Tag::HtmlBlock | Tag::Table(_) => {
                self.start_line(Shape::Paragraph);
            }
            Tag::CodeBlock(kind) => {
                if matches!(kind, CodeBlockKind::Fenced(_)) && is_unclosed_fence(written) {
                    self.losses.push((self.offset, Loss::Unclosed));
                    self.hidden_depth += 1;
                }
                self.start_line(Shape::Item);
                self.is_in_code = true;
            }
            Tag::List(first) => self.lists.push(first),
            Tag::Item => {
                self.start_line(Shape::Item);
                if let Some(Some(number)) = self.lists.last_mut() {
                    self.line.number = Some(*number);
                    *number += 1;
                }
            }
            Tag::Strong => self.bold_depth += 1,
            Tag::Link { dest_url, .. } => self.open_link(&dest_url),
            Tag::Image { .. } => {
                self.leave_gap(Some(Loss::Image));
                self.hidden_depth += 1;
            }
            // People also write "~5 minutes" and "~10 gold~", which strike nothing out.
            Tag::Strikethrough if written.starts_with("~~") => self.hidden_depth += 1,
            Tag::FootnoteDefinition(_) => self.is_in_footnote = true,
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd, written: &str) {
        match tag {
            TagEnd::Heading(_) | TagEnd::Paragraph | TagEnd::Item => self.end_block(),
            TagEnd::CodeBlock => {
                self.is_in_code = false;
                self.end_block();
            }
            TagEnd::HtmlBlock => {
                let html = std::mem::take(&mut self.html);
                self.take_html(&html);
                self.end_block();
            }
            TagEnd::List(_) => drop(self.lists.pop()),
            TagEnd::Strong => self.bold_depth = self.bold_depth.saturating_sub(1),
            TagEnd::Link => self.close_link(),
            TagEnd::Strikethrough if !written.starts_with("~~") => {}
            TagEnd::FootnoteDefinition => self.is_in_footnote = false,
            TagEnd::Image | TagEnd::Strikethrough => {
                self.hidden_depth = self.hidden_depth.saturating_sub(1);
            }
            TagEnd::TableCell => self.cells.push(std::mem::take(&mut self.line).said_from(0)),
            TagEnd::TableHead => self.headings = std::mem::take(&mut self.cells),
            TagEnd::TableRow => self.write_row(),
            _ => {}
        }
    }

    fn take_html(&mut self, html: &str) {
        for piece in html::pieces(html) {
            match piece {
                Piece::Text(text) => self.write(&text),
                Piece::Comment => self.leave_gap(None),
                Piece::UnclosedComment => self.leave_gap(Some(Loss::Unclosed)),
                Piece::Image => self.leave_gap(Some(Loss::Image)),
                Piece::Heading(level) => {
                    self.start_line(Shape::Heading(level.unwrap_or(LOWEST_LEVEL)));
                }
                Piece::Block => self.start_line(Shape::Paragraph),
                Piece::Item => self.start_line(Shape::Item),
                Piece::Bold => self.bold_depth += 1,
                Piece::BoldEnd => self.bold_depth = self.bold_depth.saturating_sub(1),
                Piece::Unsaid => self.hidden_depth += 1,
                Piece::UnsaidEnd => self.hidden_depth = self.hidden_depth.saturating_sub(1),
                Piece::Link(address) => self.open_link(address),
                Piece::LinkEnd => self.close_link(),
            }
        }
    }

    fn write(&mut self, text: &str) {
        let line = &mut self.line;
        let text = if line.text.is_empty() {
            text.trim_start()
        } else {
            text
        };
        if self.hidden_depth > 0 || self.is_in_footnote || text.is_empty() {
            return;
        }
        if line.text.is_empty() {
            line.offset = self.offset;
        }
        let is_bold =
            self.bold_depth > 0 && !line.text[line.bold_length..].contains(char::is_alphabetic);
        line.text.push_str(text);
        if is_bold {
            line.bold_length = line.text.len();
        }
        let is_navigation = (self.link.as_ref()).is_some_and(|(to, _)| to.starts_with('#'));
        line.has_own_text |= !is_navigation && text.contains(char::is_alphanumeric);
    }

    fn start_line(&mut self, shape: Shape) {
        let next = Line {
            shape,
            ..Line::default()
        };
        let line = std::mem::replace(&mut self.line, next);
        if line.has_own_text || (matches!(line.shape, Shape::Heading(_)) && !line.text.is_empty()) {
            self.lines.push(line);
        }
        if let Some((_, start)) = &mut self.link {
            *start = 0;
        }
    }

    /// An HTML tag that is never closed reaches no further than this.
    fn end_block(&mut self) {
        self.start_line(Shape::Paragraph);
        (self.hidden_depth, self.bold_depth, self.link) = (0, 0, None);
    }

    fn leave_gap(&mut self, loss: Option<Loss>) {
        self.losses.extend(loss.map(|loss| (self.offset, loss)));
        if self.line.text.is_empty() {
            self.lines.push(Line {
                shape: Shape::Gap,
                ..Line::default()
            });
        }
    }

    fn open_link(&mut self, address: &str) {
        let address = address.strip_prefix("mailto:").unwrap_or(address);
        self.link = Some((address.into(), self.line.text.len()));
    }

    fn close_link(&mut self) {
        let Some((address, start)) = self.link.take().filter(|_| self.hidden_depth == 0) else {
            return;
        };
        let words = self.line.text.get(start..).unwrap_or_default();
        let bare = address.rsplit("://").next().unwrap_or_default();
        if address.starts_with('#') || words.contains(bare.trim_end_matches('/')) {
            return;
        }
        if is_local(&address) {
            self.losses.push((self.offset, Loss::LocalLink(address)));
        } else if words.is_empty() {
            self.write(&address);
        } else {
            self.line.addresses.push((self.line.text.len(), address));
        }
    }

    /// A row says its first cell, and then the others. A table of questions and answers is read as such.
    fn write_row(&mut self) {
        let cells = std::mem::take(&mut self.cells);
        let cell = |columns: &[usize]| cells.get(*columns.first()?);
        let [questions, answers] = question_and_answer_columns(&self.headings);
        if let Some((question, answer)) = cell(&questions).zip(cell(&answers)) {
            self.start_line(Shape::Heading(LOWEST_LEVEL));
            self.write(question);
            self.start_line(Shape::Paragraph);
            self.write(answer);
            // Like a comment, this keeps a row with no answer from sharing that of the next.
            self.start_line(Shape::Paragraph);
            return self.leave_gap(None);
        }
        let labelled = |(heading, cell): (&String, &String)| match cells.len() {
            2 => cell.clone(),
            _ => format!("{heading} {cell}"),
        };
        let others = self.headings.iter().zip(&cells).skip(1);
        let others: Vec<_> = others
            .filter(|(_, cell)| !cell.is_empty())
            .map(labelled)
            .collect();
        let parts = [
            cells.first().cloned().unwrap_or_default(),
            others.join(", "),
        ];
        self.start_line(Shape::Item);
        self.write(parts.join(": ").trim_matches([':', ' ']));
        self.start_line(Shape::Paragraph);
    }

    /// Markdown makes a heading of text that has `---` straight under it, but people mean a rule after an answer.
    fn is_text_above_a_rule(&self, written: &str) -> bool {
        let lines: Vec<_> = written.lines().map(str::trim).collect();
        let follows_question = (self.lines.last()).is_some_and(|it| has_question_mark(&it.text));
        match lines[..] {
            [_] | [] => false,
            [.., rule] if !rule.starts_with('-') => false,
            [text, _] => {
                text.ends_with(['.', '!']) || (follows_question && !has_question_mark(text))
            }
            _ => true,
        }
    }
}

/// Such a block is front matter only at the very start. Further on, it is text between two rules.
fn front_matter_length(text: &str) -> usize {
    let options = Options::ENABLE_YAML_STYLE_METADATA_BLOCKS
        | Options::ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS;
    match Parser::new_ext(text, options).into_offset_iter().next() {
        Some((Event::Start(Tag::MetadataBlock(_)), Range { end, .. })) => end,
        _ => 0,
    }
}

fn is_unclosed_fence(written: &str) -> bool {
    let written = written.trim_end();
    !written.ends_with("```") && !written.ends_with("~~~") && written.contains("\n#")
}

/// Whether an address is a path, such as `rules.md`, and not one like `discord.gg/abc`.
fn is_local(address: &str) -> bool {
    let first = address.split(['/', '#']).next().unwrap_or_default();
    let is_file = [".", ".md", ".html", ".txt", ".pdf", ".png"]
        .iter()
        .any(|it| first.ends_with(it));
    !address.contains("://") && (is_file || !first.contains('.'))
}
