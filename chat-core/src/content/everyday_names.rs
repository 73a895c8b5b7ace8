//! Finds the names in a game's tables that are everyday words too, such as an item "Thanks" or a quest "Follow Me".
//!
//! Nobody picks through a table of thousands of rows, and a tagged name hides its words from every model. The
//! examples of earlier packs show which words chat needs for itself.

use ahash::AHashMap;
use smol_str::SmolStr;

use super::intents::Declared;
use super::manner::FEELINGS;
use super::sources::Sources;
use crate::language::answers::names_a_thing;
use crate::language::entities::{Entities, EverydayName, Kind};
use crate::language::feeling::Feeling;
use crate::language::normaliser::{Normaliser, Tokens};
use crate::language::runs::Runs;
use crate::language::spellings;
use crate::language::tables::WordTables;
use crate::pack::files::MannerEntry;

// These were chosen on `tests/chat/validation.tsv`. Most talk asks about nothing, so even "sword" has three idle uses
// for each that names it.
const IDLE_USES_PER_NAMING: usize = 8;
const FRAMING_WEIGHT: usize = 50;
/// A name may be in this many examples by chance. In harmful ones, a single use is too many.
const CHANCE_USE_COUNT: usize = 2;
const HINT_NAMINGS_PER_FRAMING: usize = 10;
const HINT_IDLE_USES_PER_NAMING: usize = 40;

/// A line of the packs' own, such as an example.
struct Line<'a> {
    tokens: Tokens,
    pack: usize,
    /// The types that its meaning asks about.
    about: &'a [SmolStr],
    is_harmful: bool,
}

#[derive(Default)]
struct Talk<'a> {
    lines: Vec<Line<'a>>,
    lines_by_word: AHashMap<SmolStr, Vec<usize>>,
}

/// How the lines use a name's words.
#[derive(Default)]
struct Uses {
    /// As the thing that is asked about: "how much is iron ore".
    naming: usize,
    /// Around such a thing: "whats the price of {item}".
    framing: usize,
    /// In any other talk.
    idle: usize,
}

pub(super) fn find(
    sources: &mut Sources,
    tables: &WordTables,
    entities: &Entities,
    declared: &Declared,
) -> Vec<EverydayName> {
    let mut all = entities.kinds.iter().flat_map(|kind| &kind.entities);
    if !all.any(|entity| entity.is_unvetted) {
        return Vec::new();
    }
    let normaliser = Normaliser::new(tables, &spellings(entities, &declared.examples));
    let talk = Talk::read(sources, declared, entities, &normaliser);
    let cues = tables
        .cues
        .iter()
        .map(|(text, feeling)| (text.as_str(), *feeling));
    let cues = Runs::new(cues, &normaliser);
    let mut found = Vec::new();
    let mut tokens = Tokens::default();
    for (kind_index, kind) in entities.kinds.iter().enumerate() {
        let unvetted = kind
            .entities
            .iter()
            .enumerate()
            .filter(|it| it.1.is_unvetted);
        for (entity_index, entity) in unvetted {
            for name in entity.names() {
                normaliser.normalise(name, &mut tokens);
                let forms = forms(&tokens, tables);
                let uses = talk.uses(&forms, kind, entity.first_pack);
                let is_coin = tables.money.worth_of(&name.to_lowercase()).is_some();
                if is_coin || hides_a_cue(&tokens, &cues) || uses.is_everyday() {
                    let hints = forms.iter().filter(|_| uses.may_hint());
                    found.push(EverydayName {
                        kind: kind_index,
                        entity: entity_index,
                        name: name.into(),
                        hints: hints.map(|form| form.join(" ").into()).collect(),
                    });
                }
            }
        }
    }
    found
}

/// The runs of words that the tagger would take for this name.
fn forms(name: &Tokens, tables: &WordTables) -> Vec<Vec<String>> {
    let words = name.iter().filter(|word| *word != "?");
    let mut words: Vec<_> = words.map(String::from).collect();
    let Some(last) = words.pop() else {
        return Vec::new();
    };
    let singular = tables.plurals.singulars(&last).next();
    let singular = singular.filter(|_| !words.is_empty());
    let others = (tables.plurals.of(&last)).chain(singular.map(|it| it.stem.into()));
    let with_last = |last| words.iter().cloned().chain([last]).collect();
    others.chain([last.clone()]).map(with_last).collect()
}

/// The screen skips a cue inside a name. That suits "Bastard Sword", but must never hide a player in danger.
fn hides_a_cue(name: &Tokens, cues: &Runs<Feeling>) -> bool {
    cues.find(name).any(|(place, feeling)| match feeling {
        Feeling::Despair | Feeling::Danger => true,
        other => other.is_harmful() && place.len() == name.len(),
    })
}

impl Uses {
    fn is_everyday(&self) -> bool {
        let against = self.idle + FRAMING_WEIGHT * self.framing;
        against > CHANCE_USE_COUNT + IDLE_USES_PER_NAMING * self.naming
    }

    /// A hint at "the" or "thanks" would answer every question about something unknown.
    fn may_hint(&self) -> bool {
        self.framing <= 1 + self.naming / HINT_NAMINGS_PER_FRAMING
            && self.idle <= HINT_IDLE_USES_PER_NAMING * (self.naming + 1)
    }
}

impl<'a> Talk<'a> {
    fn read(
        sources: &mut Sources,
        declared: &'a Declared,
        entities: &Entities,
        normaliser: &Normaliser,
    ) -> Self {
        let mut talk = Self::default();
        let mut add = |text: &str, pack, about, is_harmful| {
            let mut tokens = Tokens::default();
            normaliser.normalise_example(text, |name| entities.placeholder(name), &mut tokens);
            for word in tokens.iter() {
                let lines = talk.lines_by_word.entry(word.into()).or_default();
                if lines.last() != Some(&talk.lines.len()) {
                    lines.push(talk.lines.len());
                }
            }
            talk.lines.push(Line {
                tokens,
                pack,
                about,
                is_harmful,
            });
        };
        for (example, (pack, _)) in declared.examples.iter().zip(&declared.origins) {
            add(
                &example.text,
                *pack,
                &declared.intents.get(&example.intent).about[..],
                false,
            );
        }
        sources.each_entry(FEELINGS, |pack, reader, entry| {
            let is_harmful = Feeling::named(&entry.id()).is_some_and(Feeling::is_harmful);
            let written = is_harmful.then(|| reader.read::<MannerEntry>(&entry));
            for example in written.flatten().unwrap_or_default().examples {
                add(example.get_ref(), pack, &[], true);
            }
        });
        talk
    }

    /// Only the packs before the table count, as the writer of a later example knew the name and meant it.
    fn uses(&self, forms: &[Vec<String>], kind: &Kind, pack: usize) -> Uses {
        let mut uses = Uses::default();
        let lines = forms.iter().flat_map(|form| self.lines_with(form));
        for line in lines.filter(|line| line.pack < pack) {
            match line.about.contains(&kind.name) {
                true if names_a_thing(line.tokens.iter()) => uses.framing += 1,
                true => uses.naming += 1,
                false if line.is_harmful => uses.idle += CHANCE_USE_COUNT + 1,
                false => uses.idle += 1,
            }
        }
        uses
    }

    fn lines_with(&self, run: &[String]) -> impl Iterator<Item = &Line<'a>> {
        let lines_with_word = |word: &String| {
            self.lines_by_word
                .get(word.as_str())
                .map_or(&[][..], Vec::as_slice)
        };
        let fewest = run.iter().map(lines_with_word).min_by_key(|it| it.len());
        let lines = fewest
            .unwrap_or_default()
            .iter()
            .map(|index| &self.lines[*index]);
        lines.filter(move |line| line.tokens.contains_run(run))
    }
}
