//! Void's own TOML dialect, which standard parsers reject: names may repeat and hold any character,
//! `[.x]` continues the last name, and a list or map ends wherever no comma follows a value.

use serde_json::{Map, Value};

const MAX_NESTING: usize = 32;
const MAX_NAME_BYTES: usize = 500;

#[derive(Debug, PartialEq)]
pub struct Section {
    pub name: String,
    /// The section's keys and values, as a JSON object. If a key is repeated, its last value wins.
    pub values: Value,
}

/// A line number, and what is wrong on that line.
pub type Mistake = (usize, &'static str);

pub fn parse(text: &str) -> Result<Vec<Section>, Mistake> {
    let mut parser = Parser(text);
    let sections = parser.sections();
    sections.map_err(|cause| {
        (
            text[..text.len() - parser.0.len()].matches('\n').count() + 1,
            cause,
        )
    })
}

/// Holds the text that is still to be parsed.
struct Parser<'a>(&'a str);

impl<'a> Parser<'a> {
    fn sections(&mut self) -> Result<Vec<Section>, &'static str> {
        let mut sections = Vec::<Section>::new();
        let mut parent = "";
        while self.skip_space() {
            if self.eat('[') {
                let name = self
                    .take_until(|letter| letter == ']' || letter == '\n')
                    .trim();
                if !self.eat(']') || name.len() > MAX_NAME_BYTES {
                    return Err("a section's name has no `]`, or is too long");
                }
                parent = if name.starts_with('.') { parent } else { name };
                let name = if name.starts_with('.') {
                    format!("{parent}{name}")
                } else {
                    name.into()
                };
                sections.push(Section {
                    name,
                    values: Map::new().into(),
                });
            } else {
                let (key, value) = self.pair(0)?;
                if let Some(section) = sections.last_mut() {
                    section.values[&key] = value.clone();
                }
            }
        }
        Ok(sections)
    }

    fn pair(&mut self, depth: usize) -> Result<(String, Value), &'static str> {
        let key = if self.0.starts_with(['"', '\'']) {
            self.text()?
        } else {
            self.take_until(|letter| letter.is_whitespace() || letter == '=')
                .into()
        };
        self.0 = self.0.trim_start_matches([' ', '\t']);
        if key.is_empty() || !self.eat('=') {
            return Err("expected `key = value`");
        }
        self.0 = self.0.trim_start_matches([' ', '\t']);
        Ok((key, self.value(depth)?))
    }

    fn value(&mut self, depth: usize) -> Result<Value, &'static str> {
        if depth > MAX_NESTING {
            Err("lists and maps are nested too deeply")
        } else if self.eat('[') {
            Ok(self.items(']', |parser| parser.value(depth + 1))?.into())
        } else if self.eat('{') {
            Ok(self
                .items('}', |parser| parser.pair(depth + 1))?
                .into_iter()
                .collect())
        } else if self.0.starts_with(['"', '\'']) {
            Ok(self.text()?.into())
        } else {
            let word = self
                .take_until(|letter| letter.is_whitespace() || ",]}#".contains(letter))
                .replace('_', "");
            let number = word
                .parse::<i64>()
                .map(Value::from)
                .or(word.parse::<f64>().map(Value::from))
                .ok()
                .filter(Value::is_number);
            number
                .or(word.parse::<bool>().ok().map(Value::from))
                .ok_or("expected a text, a number, a boolean, a list or a map")
        }
    }

    fn items<T>(
        &mut self,
        end: char,
        item: impl Fn(&mut Self) -> Result<T, &'static str>,
    ) -> Result<Vec<T>, &'static str> {
        let mut items = Vec::new();
        while self.skip_space() && !self.0.starts_with(end) {
            items.push(item(self)?);
            if !(self.skip_space() && self.eat(',')) {
                break;
            }
        }
        self.eat(end);
        Ok(items)
    }

    /// Reads a quoted text. The only escape is `\"`.
    fn text(&mut self) -> Result<String, &'static str> {
        let quote = if self.0.starts_with('"') { '"' } else { '\'' };
        let mut text = String::new();
        self.eat(quote);
        loop {
            text += self.take_until(|letter| letter == quote || letter == '\n');
            if !self.eat(quote) {
                return Err("a text has no closing quote");
            } else if quote != '"' || !text.ends_with('\\') {
                return Ok(text);
            }
            text.replace_range(text.len() - 1.., "\"");
        }
    }

    /// Skips spaces and comments, and returns whether anything is left.
    fn skip_space(&mut self) -> bool {
        self.0 = self.0.trim_start();
        while self.0.starts_with('#') {
            self.take_until(|letter| letter == '\n');
            self.0 = self.0.trim_start();
        }
        !self.0.is_empty()
    }

    fn eat(&mut self, letter: char) -> bool {
        self.0
            .strip_prefix(letter)
            .map(|rest| self.0 = rest)
            .is_some()
    }

    fn take_until(&mut self, is_end: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.0) = self.0.split_at(self.0.find(is_end).unwrap_or(self.0.len()));
        taken
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::Index;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::parse;

    const SAMPLE: &str = "[dagger_p++] # poisoned\r\nid = 1\nid = 1_2\n[.row]\nsay = \"a \\\"b\\\" \\n\"\nat = { x = 1.5, y = -2\nlist = [\n 'é', # one\n true,\n]\n[.row]\n";

    #[test]
    fn it_reads_what_standard_toml_rejects() {
        let sections: Vec<_> = parse(SAMPLE)
            .unwrap()
            .into_iter()
            .map(|section| json!([section.name, section.values]))
            .collect();
        let row = json!({"say": "a \"b\" \\n", "at": {"x": 1.5, "y": -2}, "list": ["é", true]});
        assert_eq!(
            sections,
            [
                json!(["dagger_p++", {"id": 12}]),
                json!(["dagger_p++.row", row]),
                json!(["dagger_p++.row", {}])
            ]
        );
        assert_eq!(
            parse("[a]\n\nb = \"open\n"),
            Err((3, "a text has no closing quote"))
        );
        assert_eq!(
            parse(&format!("a = {}", "[".repeat(100_000))),
            Err((1, "lists and maps are nested too deeply"))
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_mangled_file_reads_or_fails_on_one_of_its_lines(changes in prop::collection::vec((any::<Index>(), "[\\[\\]{}\"'\\\\=,.#\n é0-9a]"), 1..6)) {
            let mut letters: Vec<_> = SAMPLE.chars().map(String::from).collect();
            changes.into_iter().for_each(|(at, letter)| *at.get_mut(&mut letters) = letter);
            let text = letters.concat();
            prop_assert!(parse(&text).err().is_none_or(|(line, _)| line <= text.lines().count() + 1));
        }
    }
}
