//! Reads the little HTML that Markdown files have.

use std::borrow::Cow;

use html_escape::decode_html_entities;

/// Tags that only change how their text looks. A word in angle brackets that is no known tag is kept, as in
/// `/w <name>`.
const STYLES: [&str; 18] = [
    "i", "em", "u", "kbd", "code", "tt", "span", "small", "big", "sub", "sup", "font", "mark",
    "abbr", "ins", "var", "samp", "cite",
];
const BLOCKS: [&str; 15] = [
    "p",
    "div",
    "details",
    "ul",
    "ol",
    "dl",
    "dd",
    "hr",
    "center",
    "pre",
    "blockquote",
    "section",
    "table",
    "thead",
    "tbody",
];
/// What stands between these tags is not said.
const UNSAID: [&str; 5] = ["script", "style", "s", "del", "strike"];

pub(super) enum Piece<'a> {
    Text(Cow<'a, str>),
    Comment,
    UnclosedComment,
    Image,
    /// With its level, if it has one.
    Heading(Option<usize>),
    Block,
    Item,
    Bold,
    BoldEnd,
    Unsaid,
    UnsaidEnd,
    Link(&'a str),
    LinkEnd,
}

pub(super) fn pieces(mut html: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    while !html.is_empty() {
        if let Some(comment) = html.strip_prefix("<!--") {
            let rest = comment.split_once("-->").map(|(_, rest)| rest);
            pieces.push(rest.map_or(Piece::UnclosedComment, |_| Piece::Comment));
            html = rest.unwrap_or_default();
            continue;
        }
        let first_length = html.ceil_char_boundary(1);
        let length = html[first_length..]
            .find('<')
            .map_or(html.len(), |it| it + first_length);
        let (stretch, rest) = html.split_at(length);
        let tag = stretch.strip_prefix('<').and_then(|it| it.split_once('>'));
        match tag.and_then(|(tag, text)| Some((piece_for(tag)?, text))) {
            Some((piece, text)) => pieces.extend([piece, Piece::Text(decode_html_entities(text))]),
            None => pieces.push(Piece::Text(decode_html_entities(stretch))),
        }
        html = rest;
    }
    pieces
}

fn piece_for(tag: &str) -> Option<Piece<'_>> {
    let is_end = tag.starts_with('/');
    Some(match &*name_of(tag) {
        "summary" | "dt" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "li" | "tr" if is_end => {
            Piece::Block
        }
        "summary" | "dt" => Piece::Heading(None),
        name @ ("h1" | "h2" | "h3" | "h4" | "h5" | "h6") => Piece::Heading(name[1..].parse().ok()),
        "li" | "tr" => Piece::Item,
        "b" | "strong" if is_end => Piece::BoldEnd,
        "b" | "strong" => Piece::Bold,
        "a" if is_end => Piece::LinkEnd,
        "a" => href(tag).map_or(Piece::Text("".into()), Piece::Link),
        "img" => Piece::Image,
        "br" | "td" | "th" => Piece::Text(" ".into()),
        name if BLOCKS.contains(&name) => Piece::Block,
        name if UNSAID.contains(&name) && is_end => Piece::UnsaidEnd,
        name if UNSAID.contains(&name) => Piece::Unsaid,
        name if STYLES.contains(&name) => Piece::Text("".into()),
        _ => return None,
    })
}

fn name_of(tag: &str) -> String {
    let mut words = tag.trim_start_matches('/').split([' ', '\n', '/']);
    words.next().unwrap_or_default().to_ascii_lowercase()
}

fn href(tag: &str) -> Option<&str> {
    let (_, value) = tag.split_once("href=")?;
    value
        .trim_start_matches(['"', '\''])
        .split(['"', '\'', ' '])
        .next()
}
