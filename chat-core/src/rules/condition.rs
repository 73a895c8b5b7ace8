//! One test in a rule's `when`.

use smol_str::SmolStr;

use super::path::{ActorField, Detail, Path, Plain, Store};
use super::value::Value;
use super::{Situation, Vocabulary};
use crate::language::entities::NUMBER;
use crate::language::feeling::Feeling;
use crate::language::normaliser::{Normaliser, Tokens};
use crate::text::{slug, suggestion};
use crate::world::progress::{FAILED, OPEN, SOLVED};

#[derive(Debug)]
pub(crate) struct Condition {
    negated: bool,
    test: Test,
}

#[derive(Debug)]
enum Test {
    Present(Path),
    Equals(Path, Vec<Operand>),
    Compares(Path, Comparison, Operand),
    HasWords(Vec<Vec<String>>),
    /// The text of the first value contains the text of the second.
    Mentions(Path, Path),
}

/// What a condition asks of a player's progress.
#[derive(PartialEq)]
pub(crate) enum StoryTest<'a> {
    Flag {
        name: &'a SmolStr,
        is_wanted: bool,
    },
    Clue {
        name: &'a SmolStr,
        is_wanted: bool,
    },
    /// The condition fails while this case is open.
    ClosedCase(&'a SmolStr),
}

type Comparison = fn(&f64, &f64) -> bool;

#[derive(Debug)]
enum Operand {
    Number(f64),
    Text(String),
    Value(Path),
}

impl Condition {
    pub fn parse(
        text: &str,
        vocabulary: Vocabulary,
        normaliser: &Normaliser,
    ) -> Result<Self, String> {
        let text = text
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
            .to_lowercase();
        let (mut negated, text) = text
            .strip_prefix("not ")
            .map_or((false, text.as_str()), |rest| (true, rest));
        if let Some(runs) = text.strip_prefix("words has ") {
            if vocabulary.is_for_npc {
                return Err("an NPC cannot use `words has`; give a topic `keywords`".into());
            }
            let runs = runs
                .split('|')
                .map(|run| normalised(run, normaliser))
                .collect::<Result<_, _>>()?;
            return Ok(Self {
                negated,
                test: Test::HasWords(runs),
            });
        }
        if let Some((whole, part)) = text.split_once(" has {")
            && let Some(part) = part.strip_suffix('}')
        {
            let test = Test::Mentions(
                Path::parse(whole, vocabulary)?,
                Path::parse(part, vocabulary)?,
            );
            return Ok(Self { negated, test });
        }
        let is_operator = |letter| matches!(letter, '=' | '<' | '>' | '!');
        let (name, rest) = text.split_at(text.find(is_operator).unwrap_or(text.len()));
        let (operator, operands) = rest.split_at(
            rest.find(|letter| !is_operator(letter))
                .unwrap_or(rest.len()),
        );
        let path = Path::parse(name, vocabulary)?;
        let compare = |comparison: Comparison| match Operand::parse(operands, None, vocabulary)? {
            Operand::Text(text) => Err(format!(
                "`{operator}` needs a number or a {{value}}, not `{text}`"
            )),
            operand => Ok(Test::Compares(path.clone(), comparison, operand)),
        };
        let test = match operator {
            "" if matches!(path, Path::Case(_)) => {
                return Err(format!("say how the case stands, as in `{name} = solved`"));
            }
            "" => Test::Present(path),
            "=" | "==" | "!=" => {
                negated ^= operator == "!=";
                let operands = operands
                    .split('|')
                    .map(|text| Operand::parse(text, Some(&path), vocabulary));
                let operands = operands.collect::<Result<_, _>>()?;
                Test::Equals(path, operands)
            }
            "<" => compare(f64::lt)?,
            "<=" => compare(f64::le)?,
            ">" => compare(f64::gt)?,
            ">=" => compare(f64::ge)?,
            _ => {
                return Err(format!(
                    "unknown comparison `{operator}`; use =, <, <=, > or >="
                ));
            }
        };
        Ok(Self { negated, test })
    }

    /// The stored names that the condition reads.
    pub fn recalls(&self) -> impl Iterator<Item = (Store, &SmolStr)> {
        let (first, second, operands) = match &self.test {
            Test::Present(path) => (Some(path), None, &[][..]),
            Test::Equals(path, operands) => (Some(path), None, &operands[..]),
            Test::Compares(path, _, operand) => (Some(path), None, std::slice::from_ref(operand)),
            Test::Mentions(whole, part) => (Some(whole), Some(part), &[][..]),
            Test::HasWords(_) => (None, None, &[][..]),
        };
        let values = operands.iter().filter_map(|operand| match operand {
            Operand::Value(path) => Some(path),
            _ => None,
        });
        let paths = first.into_iter().chain(second).chain(values);
        paths.filter_map(Path::recall)
    }

    pub fn has_flag(flag: SmolStr) -> Self {
        Self::that(Test::Present(Path::Flag(flag)))
    }

    pub fn has_clue(clue: SmolStr) -> Self {
        Self::that(Test::Present(Path::Clue(clue)))
    }

    pub fn has_item(item: SmolStr) -> Self {
        Self::that(Test::Present(Path::Speaker(ActorField::Item(item))))
    }

    pub fn has_story_level(level: u32) -> Self {
        let own_level = Path::Speaker(ActorField::StoryLevel);
        Self::that(Test::Compares(
            own_level,
            f64::ge,
            Operand::Number(level.into()),
        ))
    }

    pub fn all_hold(conditions: &[Self], situation: &Situation) -> bool {
        conditions
            .iter()
            .all(|condition| condition.holds(situation))
    }

    pub fn story_test(&self) -> Option<StoryTest<'_>> {
        let (path, operands) = match &self.test {
            Test::Present(path) => (path, &[][..]),
            Test::Equals(path, operands) => (path, &operands[..]),
            _ => return None,
        };
        let lists = |wanted: &str| {
            let mut texts = operands.iter();
            texts.any(|operand| matches!(operand, Operand::Text(text) if text == wanted))
        };
        let is_wanted = lists("false") == self.negated;
        match path {
            Path::Flag(name) => Some(StoryTest::Flag { name, is_wanted }),
            Path::Clue(name) => Some(StoryTest::Clue { name, is_wanted }),
            Path::Case(name) if lists(OPEN) == self.negated => Some(StoryTest::ClosedCase(name)),
            _ => None,
        }
    }

    fn that(test: Test) -> Self {
        Self {
            negated: false,
            test,
        }
    }

    fn holds(&self, situation: &Situation) -> bool {
        let holds = match &self.test {
            Test::Present(path) => situation
                .value(path)
                .is_some_and(|value| !matches!(value, Value::Flag(false))),
            Test::Equals(path, operands) => situation.value(path).is_some_and(|value| {
                operands
                    .iter()
                    .filter_map(|operand| operand.value(situation))
                    .any(|other| value.equals(&other))
            }),
            Test::Compares(path, comparison, operand) => {
                let sides = || {
                    Some((
                        situation.value(path)?.number()?,
                        operand.value(situation)?.number()?,
                    ))
                };
                sides().is_some_and(|(left, right)| comparison(&left, &right))
            }
            Test::Mentions(whole, part) => {
                let words = |path| Some(format!("_{}_", slug(&situation.value(path)?.shown())));
                let texts = words(whole).zip(words(part));
                texts.is_some_and(|(whole, part)| whole.contains(&part))
            }
            Test::HasWords(runs) => situation.exchange.is_some_and(|exchange| {
                runs.iter()
                    .any(|run| exchange.utterance.line.tokens.contains_run(run))
            }),
        };
        holds != self.negated
    }
}

impl Operand {
    /// Parses the right side of a comparison. If `path` is given, a text must be a value that the path can
    /// have.
    fn parse(text: &str, path: Option<&Path>, vocabulary: Vocabulary) -> Result<Self, String> {
        let text = text.trim();
        if let Some(name) = text
            .strip_prefix('{')
            .and_then(|text| text.strip_suffix('}'))
        {
            return Path::parse(name, vocabulary).map(Self::Value);
        } else if let Some(number) = text.parse().ok().filter(|number: &f64| number.is_finite()) {
            return Ok(Self::Number(number));
        } else if text.is_empty() {
            return Err("a comparison has nothing on its right".into());
        }
        let choices: Vec<&str> = match path {
            Some(Path::Entity {
                kind, fact: None, ..
            }) if kind != NUMBER => {
                if let Some(entity) = vocabulary.entities.find(kind, text) {
                    return Ok(Self::Text(entity.id().into()));
                }
                if vocabulary.entities.switched_off.contains(text) || vocabulary.is_out_of_reach {
                    return Ok(Self::Text(text.into()));
                }
                let kind = vocabulary.entities.kind(kind).into_iter();
                let ids = kind
                    .flat_map(|kind| &kind.entities)
                    .map(|entity| entity.id());
                return Err(is_never(text, ids));
            }
            Some(Path::Plain(Plain::Intent | Plain::LastIntent)) => {
                vocabulary.intents.names().collect()
            }
            Some(Path::Plain(Plain::Form)) => {
                vocabulary.forms.iter().map(SmolStr::as_str).collect()
            }
            Some(Path::Plain(Plain::Feeling)) => Feeling::ALL.map(Feeling::name).into(),
            Some(Path::It {
                detail: Detail::Type,
                ..
            }) => vocabulary.entities.kind_names().collect(),
            Some(Path::Case(_)) => vec![OPEN, SOLVED, FAILED],
            Some(Path::Plain(Plain::Addressed)) => vec!["name", "partner", "nearby"],
            _ => return Ok(Self::Text(slug(text).into())),
        };
        if choices.contains(&text) || vocabulary.is_out_of_reach {
            Ok(Self::Text(text.into()))
        } else {
            Err(is_never(text, choices))
        }
    }

    fn value<'a>(&'a self, situation: &Situation<'a>) -> Option<Value<'a>> {
        match self {
            Self::Number(number) => Some(Value::Number(*number)),
            Self::Text(text) => Some(Value::text(text)),
            Self::Value(path) => situation.value(path),
        }
    }
}

fn is_never<'a>(text: &str, choices: impl IntoIterator<Item = &'a str>) -> String {
    format!("this value is never `{text}`{}", suggestion(text, choices))
}

fn normalised(run: &str, normaliser: &Normaliser) -> Result<Vec<String>, String> {
    let mut tokens = Tokens::default();
    normaliser.normalise(run, &mut tokens);
    if tokens.is_empty() {
        Err("`words has` lists an empty word".into())
    } else {
        Ok(tokens.iter().map(String::from).collect())
    }
}
