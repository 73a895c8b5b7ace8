//! Compiles `*.brief.toml`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use smol_str::{SmolStr, ToSmolStr};

use super::rules::Compiler;
use super::sources::Sources;
use crate::bots::{Brief, BriefPart, Checks, List};
use crate::language::normaliser::Normaliser;
use crate::language::runs::Runs;
use crate::message::Fact;
use crate::message::settings::LlmMode;
use crate::ordered::OrderedMap;
use crate::pack::files::Texts;
use crate::pack::{Origin, Pack};

const MAX_PART_COUNT: usize = 200;

#[derive(Deserialize, Default, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a table with `text`")]
pub(super) struct PartEntry {
    /// What the model is told. It may have values in braces.
    text: String,
    /// Conditions, which must all hold.
    when: Texts,
    /// The part is only for a model that writes its line, or only for one that chooses it.
    mode: Option<LlmMode>,
    /// What to list after the text.
    list: Option<List>,
    /// An action that the text offers, with its arguments.
    then: Option<BTreeMap<String, Fact>>,
    /// The action goes on until it is stopped.
    errand: Option<bool>,
    /// False switches off an earlier pack's part.
    enabled: Option<bool>,
}

/// The words by which answers are checked. Each list adds to those of earlier packs.
#[derive(Deserialize, Default, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a table of lists of words")]
pub(super) struct ChecksEntry {
    /// A player's line with one of these is not sent.
    withheld: Vec<String>,
    /// Words with which a player tells a bot what to say.
    dictation: Vec<String>,
    /// Words that no answer may have, by reason.
    barred: BTreeMap<String, Vec<String>>,
    /// Words that take a side.
    sides: Vec<String>,
    /// Words that no answer may have once the talk is grave.
    cheers: Vec<String>,
    /// Words that agree to a request.
    yeses: Vec<String>,
    /// Numbers that are written as words, with their values.
    numbers: BTreeMap<String, u64>,
    /// Words that make a clause about the bot.
    selves: Vec<String>,
    /// Words that make a clause about somebody else.
    others: Vec<String>,
    /// Words that make a clause a wish, a guess or a rule of the game.
    hedges: Vec<String>,
    /// Words after which a skill is what the bot is doing, and a number is its level.
    doing: Vec<String>,
    /// Words that claim what follows as the bot's.
    having: Vec<String>,
    /// What can be had without being an item.
    figures: Vec<String>,
    /// Words that promise the deed that follows.
    pledges: Vec<String>,
    /// Deeds, by the action that does them.
    deeds: BTreeMap<String, Vec<String>>,
    /// Words that are a promise by themselves, by the action that keeps it.
    promises: BTreeMap<String, Vec<String>>,
}

/// The packs' brief is laid over that of `base`, even where it is not loaded, so that no model goes unchecked.
pub(super) fn compile(sources: &mut Sources, compiler: Compiler) -> Brief {
    let (mut parts, mut checks) = read(sources, compiler);
    if !sources.has_builtin("base") {
        let base = Vec::from_iter(Pack::builtin("base"));
        let (own_parts, own_checks) = (parts, checks);
        let mut compiler = compiler;
        compiler.vocabulary.is_out_of_reach = true;
        (parts, checks) = read(&mut Sources::open(&base), compiler);
        parts.extend(own_parts);
        checks.extend(own_checks);
    }
    let mut parts: Vec<_> = parts.into_iter().filter_map(|(_, part)| part).collect();
    parts.sort_by_key(|part| !part.is_constant());
    let checks = merged(&checks, &compiler.lexicon.normaliser);
    Brief { parts, checks }
}

/// A part that is switched off is `None`.
fn read(
    sources: &mut Sources,
    compiler: Compiler,
) -> (OrderedMap<SmolStr, Option<BriefPart>>, Vec<ChecksEntry>) {
    let mut parts = OrderedMap::default();
    let mut checks = Vec::new();
    let compilers = compiler.for_each_pack(sources);
    sources.each_entry("brief", |pack, reader, entry| {
        let compiler = compilers[pack];
        if entry.id() == "checks" {
            return checks.extend(reader.read(&entry));
        }
        match reader
            .read(&entry)
            .map(|written| part(written, compiler, &entry.origin))
        {
            _ if parts.len() == MAX_PART_COUNT => {
                let message = format!("a brief may have {MAX_PART_COUNT} parts at most");
                reader.report(entry.origin.error(message));
            }
            Some(Ok(part)) => drop(parts.replace(entry.id(), part)),
            Some(Err(cause)) => reader.report(entry.origin.error(cause)),
            None => {}
        }
    });
    (parts, checks)
}

fn part(
    written: PartEntry,
    compiler: Compiler,
    origin: &Origin,
) -> Result<Option<BriefPart>, String> {
    if written.enabled == Some(false) {
        return Ok(None);
    } else if written.text.trim().is_empty() {
        return Err("a part of a brief needs a `text`".into());
    }
    let condition = |text: &String| compiler.condition(text, origin);
    let action = written
        .then
        .map(|then| compiler.request(then, written.errand, origin));
    Ok(Some(BriefPart {
        conditions: written
            .when
            .0
            .iter()
            .map(condition)
            .collect::<Result<_, _>>()?,
        mode: written.mode,
        text: compiler.template(&written.text, origin)?,
        list: written.list,
        action: action.transpose()?,
    }))
}

fn merged(tables: &[ChecksEntry], normaliser: &Normaliser) -> Checks {
    let plain = |list: fn(&ChecksEntry) -> &Vec<String>| {
        Runs::new(
            tables.iter().flat_map(list).map(|run| (run.as_str(), ())),
            normaliser,
        )
    };
    let keyed = |table: fn(&ChecksEntry) -> &BTreeMap<String, Vec<String>>| {
        let lists = tables.iter().flat_map(table);
        let runs =
            lists.flat_map(|(key, runs)| runs.iter().map(move |run| (run.as_str(), key.into())));
        Runs::new(runs, normaliser)
    };
    let numbers = tables.iter().flat_map(|it| &it.numbers);
    Checks {
        withheld: plain(|it| &it.withheld),
        dictation: plain(|it| &it.dictation),
        barred: keyed(|it| &it.barred),
        sides: plain(|it| &it.sides),
        yeses: plain(|it| &it.yeses),
        numbers: Runs::new(
            numbers.map(|(run, value)| (run.as_str(), value.to_smolstr())),
            normaliser,
        ),
        selves: plain(|it| &it.selves),
        others: plain(|it| &it.others),
        cheers: plain(|it| &it.cheers),
        doing: plain(|it| &it.doing),
        hedges: plain(|it| &it.hedges),
        having: plain(|it| &it.having),
        figures: plain(|it| &it.figures),
        pledges: plain(|it| &it.pledges),
        deeds: keyed(|it| &it.deeds),
        promises: keyed(|it| &it.promises),
    }
}
