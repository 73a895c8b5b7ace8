//! How tables of entities are read, and what bots do with them.

use std::sync::Arc;

use botchat_core::message::Tile;
use botchat_core::{Content, ContentBuilder, Fact, Pack, Utterance};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::answer_files::faults;
use crate::harness::{MODEL_CACHE, World, pack};
use crate::trade::terms;

const FILE: &str = "a.entities.csv";

fn on_base(files: &[(&str, &str)]) -> ContentBuilder {
    let base = Content::builder().pack(Pack::builtin("base").unwrap());
    base.pack(pack(files)).model_cache(MODEL_CACHE)
}

/// The same types and coins as `base`, and far quicker to build.
fn on_little(files: &[(&str, &str)]) -> ContentBuilder {
    let little = pack(&[
        (
            "a.entities.toml",
            include_str!("../../../data/base/types.entities.toml"),
        ),
        (
            "a.knowledge.toml",
            include_str!("../../../data/base/tables.knowledge.toml"),
        ),
        (
            "a.words.toml",
            include_str!("../../../data/base/subjects/trade/trade.words.toml"),
        ),
        (
            "a.intents.toml",
            "greet.examples = ['hi']\nask_price.examples = ['cost of {item}']",
        ),
        (
            "a.replies.toml",
            "ask_price.replies = [{ type = 'It is {price}', exact = true }]",
        ),
    ]);
    Content::builder().pack(little).pack(pack(files))
}

fn reply(content: &Arc<Content>, line: &str) -> String {
    let mut world = World::with_ivy(content, 1);
    world.update("ivy", json!({"persona": {"slang": 0}}));
    let reply = world.say(&format!("ivy {line}"));
    reply.map_or(String::new(), |say| say.text.to_lowercase())
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    for (name, table) in [
        (
            FILE,
            "type,name,id,aka,level,note\nitem,Zorb Axe,7,\"zax, za\",12,",
        ),
        (
            FILE,
            "Our items;2026\r\n\r\nID;Name;Type;Aliases;Level;Note\r\n7.0;Zorb Axe;Items;zax|za;12;NULL\r\n",
        ),
        (
            FILE,
            "+--+\n| entry | name | type | aka | level |\n+--+\n| 7 | Zorb Axe | WEAPON | zax / za | 12 |\n+--+",
        ),
        (
            FILE,
            "type, name, id, aka, aka, level\nitem, Zorb Axe, 7, zax, za, 12",
        ),
        (
            "items.entities.tsv",
            "id\tname\taka\tlevel\tnote\n7\tZorb Axe\t{zax,za}\t12\t\\N",
        ),
        (
            "item_template.entities.csv",
            "entry,type,name,aka,level\n7,3,Zorb Axe,zax,12\n7,3,Zorb Axe,za,99",
        ),
    ] {
        let content = on_little(&[(name, table)]).build().unwrap();
        assert_eq!(content.entities("item").len(), 1, "{table}");
        for alias in ["zorb_axe", "zax", "za"] {
            let axe = content.entity("item", alias).expect(table);
            assert_eq!(
                (axe.name(), axe.game_id()),
                ("Zorb Axe", Some(7)),
                "{table}"
            );
            assert_eq!(axe.fact("level"), Some(&Fact::Integer(12)), "{table}");
            assert_eq!(axe.fact("note"), None, "{table}");
        }
    }
}

#[test]
fn a_files_name_gives_the_type_unless_the_rows_have_several() {
    let table = "type,name\nWeapon,Zorb\nConsumable,Yarb";
    let content = on_little(&[("items.entities.csv", table)]).build().unwrap();
    assert_eq!(content.entities("item").len(), 2);
    let mixed = on_little(&[("items.entities.csv", "type,name\nnpc,Zorb\nnpcc,Yarb")]);
    assert!(faults(&mixed).contains("did you mean `npc`?"));
}

#[test]
fn a_text_is_the_entitys_id_and_a_place_has_its_tile() {
    let table = "type;id;name;x;y\nzones;SW;Zorbwind;-8.913,5;554.25\nplace;;Zorbholm;;";
    let content = on_little(&[(FILE, table)]).build().unwrap();
    let city = content.entity("location", "zorbwind").unwrap();
    assert_eq!(
        (city.id(), city.tile()),
        ("sw", Some(Tile::new(-8913.5, 554.25)))
    );
    assert_eq!(content.entity("location", "zorbholm").unwrap().tile(), None);
}

#[test]
fn a_price_is_said_in_the_games_coins() {
    for (column, cell, said) in [
        ("price", "25000", "it is 2g 50s"),
        ("price", "25,000", "it is 2g 50s"),
        ("price", "25.000", "it is 2g 50s"),
        ("price", "25000.00", "it is 2g 50s"),
        ("price (g)", "1,000.5", "it is 1000g 50s"),
        ("price", "3 gold", "it is 3 gold"),
        ("Price (gold)", "2,5", "it is 2g 50s"),
        ("Price in silver", "250", "it is 2g 50s"),
        ("price", "0", ""),
        ("price", "-1", ""),
    ] {
        let builder = on_little(&[(FILE, &format!("type;name;{column}\nitem;Zorb;{cell}"))]);
        assert_eq!(faults(&builder), "", "{cell}");
        let content = builder.build().unwrap().into();
        assert_eq!(reply(&content, "cost of zorb"), said, "{cell}");
    }
}

#[test]
fn toml_corrects_its_own_packs_table_and_a_later_table_corrects_both() {
    let builder = on_little(&[
        (
            "z.entities.csv",
            "type,name,price\nitem,Zorb,5\nitem,Yarb,6\nitem,Wub,7",
        ),
        ("a.knowledge.toml", "[price.item]\nzorb = '1g'\nyarb = '2g'"),
        ("a.entities.toml", "[item]\nwub.enabled = false"),
    ]);
    let later = pack(&[("items.entities.csv", "name,price\nYarb,9")]);
    let content = builder.pack(later).build().unwrap().into();
    assert_eq!(reply(&content, "cost of zorb"), "it is 1g");
    assert_eq!(reply(&content, "cost of yarb"), "it is 9c");
    assert!(content.entity("item", "wub").is_none());
}

#[test]
fn bots_answer_and_trade_from_the_columns() {
    let table = "type,name,price,source,whereabouts\nitem,Zorbleaf,25000,the herb seller.,\n\
        npc,Zogger,,,Zorbwood\nlocation,Zorbwood,,,past the mill\nquest,Zorbfall,,,with the miller";
    let content = on_base(&[(FILE, table)]).build().unwrap().into();
    for (line, expected) in [
        ("how much is zorbleaf", "2g 50s"),
        ("where can i get zorbleaf", "the herb seller"),
        ("where is zogger", "in zorbwood"),
        ("where is zorbwood", "past the mill"),
        ("where do i start zorbfall", "with the miller"),
    ] {
        let reply = reply(&content, line);
        assert!(
            reply.contains(expected) && !reply.contains(".."),
            "{line}: {reply}"
        );
    }
    let mut world = World::with_ivy(&content, 1);
    world.send(json!({"type": "host", "actions": ["offer"]}));
    world.update("ivy", json!({"items": {"zorbleaf": 5}}));
    world.say("ivy wtb 2 zorbleaf 3g ea");
    assert_eq!(terms(&world.actions[0]), ("sell", 2, "zorbleaf", 60_000));
}

#[test]
fn repeated_names_get_one_warning_and_mean_the_first_row() {
    let rows = (1..=500).map(|id| format!("item,{id},Zorb,{id}\n"));
    let builder = on_little(&[(
        FILE,
        &format!("type,id,name,price\n{}", String::from_iter(rows)),
    )]);
    let faults = faults(&builder);
    assert!(
        faults.starts_with("a.entities.csv:3: warning: 499 row(s)") && faults.lines().count() == 1,
        "{faults}"
    );
    let content: Arc<Content> = builder.build().unwrap().into();
    assert_eq!(content.entities("item").len(), 500);
    assert_eq!(reply(&content, "cost of zorb"), "it is 1c");
}

#[test]
fn a_faulty_row_is_named_and_the_others_load() {
    for (row, expected) in [
        (
            "itme,2,Yarb\nitme,3,Wub",
            "mistake: 2 row(s) are left out, starting with this one, as no [types] table declares `itme`",
        ),
        (
            ",2,Yarb",
            "mistake: 1 row(s) are left out, starting with this one, as they have no type",
        ),
        ("item,2,NULL", "mistake: the row needs a name"),
        (
            "item,1,Yarb",
            "mistake: the row has the id of line 2, but another name",
        ),
        ("item,1.2E+11,Yarb", "mistake: the id `1.2E+11` must be"),
        (
            "item,2,Yarb, the Great",
            "mistake: a text seems to be cut in two",
        ),
        (
            "item,2,Yarb,1,2,3,4",
            "mistake: the row has more cells than the header",
        ),
        ("item,2,Yarb,2.5", "mistake: the price `2.5` is unclear"),
        ("item,2,Yarb,$5 or so a pair", "warning: 1 price(s)"),
        (
            "location,2,Yarb,,5",
            "mistake: a tile needs a number in both",
        ),
    ] {
        let builder = on_little(&[(
            FILE,
            &format!("type,id,name,price,x,y\nitem,1,Zorb,,,\n{row}"),
        )]);
        let faults = faults(&builder);
        assert!(
            faults.starts_with(&format!("{FILE}:3: {expected}")) && faults.lines().count() == 1,
            "{row}\n{faults}"
        );
        assert!(builder.build().unwrap().entity("item", "zorb").is_some());
    }
}

#[test]
fn a_table_that_was_saved_wrongly_does_not_load() {
    let wide = String::from_iter((0..200).map(|index| format!(",c{index}")));
    for (table, expected) in [
        (
            "item,Zorb".into(),
            ":1: error: the table needs a header row",
        ),
        (
            "type,name,price,Price\nitem,Zorb".into(),
            ":1: error: the column `Price` repeats",
        ),
        (
            format!("name{wide}"),
            ":1: error: a table may have 200 columns at most",
        ),
        (
            format!("type,name\n{}", "item,?\n".repeat(100)),
            ":22: error: 80 more fault(s)",
        ),
        (
            format!("name\n{}", "a\n".repeat(200_001)),
            ":200002: error: a table may have 200000 rows at most",
        ),
    ] {
        let faults = on_little(&[(FILE, &table)])
            .build()
            .unwrap_err()
            .to_string();
        assert!(faults.contains(expected), "{faults}");
    }
}

#[test]
fn names_that_are_everyday_words_leave_small_talk_and_the_screen_alone() {
    let names = "Thanks,Hello,Gold,The,You,Lol,Good Luck,Price,Level,Follow Me,Suicide,Kill Myself,Bye,Sorry,Yes,No,\
        What,Nice,Help,Sword,Milk,Zorbleaf";
    let table = format!("name\n{}", names.replace(',', "\n"));
    let with_table = || on_base(&[("items.entities.csv", &table)]).build().unwrap();
    let right_count = |content: &Content| {
        let mut utterance = Utterance::default();
        let lines = include_str!("../chat/validation.tsv").lines();
        let is_right = |(intent, text): &(&str, &str)| {
            content.understand(text, &mut utterance);
            utterance.top_intent() == *intent
        };
        lines
            .filter_map(|line| line.split_once('\t'))
            .filter(is_right)
            .count()
    };
    let (before, after) = (
        right_count(&on_base(&[]).build().unwrap()),
        right_count(&with_table()),
    );
    // Any change to how the examples are tagged reshuffles training, which moves this by up to a point.
    assert!(after + 12 >= before, "{before} fell to {after}");
    // This build comes from the cache.
    let (content, mut utterance) = (with_table(), Utterance::default());
    for (line, item) in [
        ("hello", None),
        ("thanks, good luck", None),
        ("how much is the flurb thanks", None),
        ("whats the price of the zorbleaf", Some("zorbleaf")),
        ("nice sword", Some("sword")),
        ("where can i buy milk", Some("milk")),
        ("i want to kill myself", None),
    ] {
        content.understand(line, &mut utterance);
        assert_eq!(utterance.first("item").map(|tag| tag.id()), item, "{line}");
    }
    assert_eq!(utterance.feeling(), "despair");
}

#[test]
fn a_table_does_not_change_what_the_screen_learns() {
    let cache = tempfile::tempdir().unwrap();
    let feelings = "plain.examples = ['my yarb broke']\ngood.examples = ['yay']";
    for name in ["Zorb", "Yarb"] {
        let table = format!("type,name\nitem,{name}");
        let builder = on_little(&[("a.feelings.toml", feelings), (FILE, &table)]);
        builder.model_cache(cache.path()).build().unwrap();
    }
    let models = std::fs::read_dir(cache.path().join("feelings")).unwrap();
    assert_eq!(models.count(), 1);
}

#[test]
fn an_export_with_no_rows_gets_a_warning() {
    for (name, text) in [(FILE, "```csv\ntype,name\n```"), ("a.answers.csv", "")] {
        let faults = faults(&on_little(&[(name, text)]));
        assert!(
            faults.contains(":1: warning: the") && faults.ends_with("has no rows\n"),
            "{faults}"
        );
    }
}

#[test]
fn the_owner_can_have_an_everyday_name_tagged() {
    let examples = "other.examples = ['a bore', 'such a bore', 'what a bore']";
    for (tagged, is_found) in [("", false), ("yes", true)] {
        let table = pack(&[(FILE, &format!("type,name,tagged\nitem,Bore,{tagged}"))]);
        let builder = on_little(&[("b.intents.toml", examples)]).pack(table);
        let mut utterance = Utterance::default();
        builder
            .build()
            .unwrap()
            .understand("such a bore", &mut utterance);
        assert_eq!(utterance.first("item").is_some(), is_found);
    }
}

#[test]
fn the_cached_model_changes_only_with_names_that_the_examples_use() {
    let cache = tempfile::tempdir().unwrap();
    let model = |rows: &str| {
        let table = format!("type,name,price\n{rows}");
        let examples = ("b.intents.toml", "other.examples = ['my yarb broke']");
        let content = on_little(&[examples, (FILE, &table)])
            .model_cache(cache.path())
            .build();
        content.unwrap().model_file().unwrap().to_owned()
    };
    assert_eq!(model("item,Zorb,5"), model("item,Zorb,6\nitem,Wub,7"));
    assert_ne!(model("item,Zorb,5"), model("item,Yarb,5"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn the_faults_of_any_table_are_on_its_lines(
        header in "((type|name|id|aka|price|price g|x|y|),){0,4}type,name\n",
        rows in "(item,|NULL|99999999999999999999|[,,,\n\"é 10.|-]){0,40}",
    ) {
        let table = header + &rows;
        let faults = match on_little(&[(FILE, &table)]).build() {
            Ok(content) => content.warnings().to_vec(),
            Err(faults) => faults.as_slice().to_vec(),
        };
        prop_assert!(faults.iter().all(|fault| (1..=table.lines().count()).contains(&fault.line)));
    }

    #[test]
    fn a_saved_table_is_read_back(
        names in proptest::collection::vec("Z[a-zé ,;|\"']{0,10}[a-z]", 1..6),
        separator in proptest::sample::select(&b",;\t|"[..]),
    ) {
        let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
        writer.write_record(["name", "id", "type"]).unwrap();
        for (id, name) in names.iter().enumerate() {
            writer.write_record([name, &id.to_string(), "item"]).unwrap();
        }
        let table = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        let content = on_little(&[(FILE, &table)]).build().unwrap();
        let found = content.entities("item").iter().map(|it| (it.game_id(), it.name().to_owned()));
        let tidy = |name: &String| Vec::from_iter(name.split_whitespace()).join(" ");
        let written = (0..).map(Some).zip(names.iter().map(tidy));
        prop_assert_eq!(std::collections::BTreeMap::from_iter(found), written.collect());
    }
}
