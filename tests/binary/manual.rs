//! Tests that the manual and the schema say what the engine does.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::*;

const PROTOCOL: &str = include_str!("../../docs/protocol.md");
const DESCRIPTIONS: &str = include_str!("../../docs/descriptions.md");
const SOLVER: &str = include_str!("../../docs/solver.md");
const COACHING: &str = include_str!("../../docs/coaching.md");
const BATCHES: &str = include_str!("../../docs/batches.md");
const GAMES: &str = include_str!("../../docs/games.md");
const README: &str = include_str!("../../README.md");
const SCHEMA_PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/protocol.schema.json");

fn schema() -> Value {
    let hello = Home::new().engine().call(command("hello"));
    minoline_protocol::codec::schema(&serde_json::from_value(hello).unwrap())
}

/// Returns the contents of a Markdown page's code blocks in one language.
fn code_blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let mut blocks = Vec::new();
    for from_opening in page.split(&format!("```{language}\n")).skip(1) {
        let (block, _) = from_opening.split_once("```").unwrap();
        blocks.push(block);
    }
    blocks
}

/// An example may leave out fields and the ends of lists, but what it shows as empty must be empty.
fn is_excerpt(example: &Value, real: &Value) -> bool {
    match example {
        Value::Object(fields) if !fields.is_empty() => {
            fields.iter().all(|(name, field)| is_excerpt(field, &real[name]))
        }
        Value::Array(items) if !items.is_empty() => {
            items.iter().enumerate().all(|(index, item)| is_excerpt(item, &real[index]))
        }
        _ => example == real,
    }
}

/// Plays an example in which a line with `> ` is a command and a line with `< ` is a message.
fn check_dialogue(dialogue: &str) {
    let home = Home::new();
    let mut engine = Peer::spawn(home.command("exec minoline engine"));
    let leaves_out_hello = dialogue.starts_with('>');
    if leaves_out_hello {
        engine = engine.greeted();
    }

    for line in dialogue.lines() {
        let (direction, text) = line.split_at(2);
        if direction == "> " {
            engine.write(format!("{text}\n"));
        } else {
            let real = engine.read();
            assert!(is_excerpt(&serde_json::from_str(text).unwrap(), &real), "{text}\nis not\n{real}");
        }
    }
    engine.finish();
}

#[test]
fn the_protocols_examples_are_true() {
    let dialogues = [PROTOCOL, DESCRIPTIONS, COACHING, BATCHES].map(|page| code_blocks(page, "jsonl")).concat();
    assert!(dialogues.len() >= 7);
    for dialogue in dialogues {
        check_dialogue(dialogue);
    }
}

#[test]
fn the_solvers_examples_are_true() {
    check_dialogue(code_blocks(SOLVER, "jsonl")[0]);

    let home = Home::new();
    home.write("field.txt", code_blocks(SOLVER, "text")[0]);
    for example in code_blocks(SOLVER, "console")[0].split("$ ").skip(1) {
        let (line, printed) = example.split_once('\n').unwrap();
        assert_eq!(home.run(line), printed);
    }
}

#[test]
fn the_examples_of_game_files_are_played() {
    let home = Home::new();
    let mut engine = home.engine();
    let examples = code_blocks(GAMES, "toml");
    assert!(examples.len() >= 3);
    for example in &examples {
        let mut options = engine.call(json!({"type": "read_game", "text": example}))["options"].clone();
        options["type"] = json!("new_game");
        engine.call(options);
        assert_has(example, string(&engine.state()["title"]));
        assert_ne!(engine.state()["board"], json!({}));
    }

    home.write("well.toml", examples[0].replace("width", "widht"));
    assert_eq!(home.fail("minoline play --game well.toml"), code_blocks(GAMES, "text")[0]);
}

#[test]
fn the_scripts_to_paste_run() {
    for page in [PROTOCOL, README] {
        let scripts = code_blocks(page, "sh");
        let script = scripts.iter().find(|script| script.contains("| minoline engine")).unwrap();
        let messages = Home::new().run_json(script);
        assert_eq!(messages.last().unwrap()["events"][0]["type"], "lock");
    }
}

#[test]
fn the_schema_is_current() {
    let current = format!("{:#}\n", schema());
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        std::fs::write(SCHEMA_PATH, &current).unwrap();
    }
    let committed = std::fs::read_to_string(SCHEMA_PATH).unwrap();
    assert!(committed == current, "run `UPDATE_SCHEMA=1 cargo test schema`");
}

/// Adds the name of every field and of every allowed string, at any depth of `schema`.
fn collect_names<'a>(schema: &'a Value, names: &mut BTreeSet<&'a str>) {
    if let Some(properties) = schema["properties"].as_object() {
        names.extend(properties.keys().map(String::as_str));
    }
    if let Some(choices) = schema["enum"].as_array() {
        names.extend(choices.iter().filter_map(Value::as_str));
    }
    if let Some(name) = schema["const"].as_str() {
        names.insert(name);
    }

    let children: Vec<&Value> = match schema {
        Value::Object(fields) => fields.values().collect(),
        Value::Array(items) => items.iter().collect(),
        _ => Vec::new(),
    };
    for child in children {
        collect_names(child, names);
    }
}

#[test]
fn the_manual_has_every_name_in_the_schema() {
    let schema = schema();
    let mut names = BTreeSet::new();
    collect_names(&schema, &mut names);
    assert!(names.len() > 150, "only {} names were found", names.len());

    let manual = [PROTOCOL, SOLVER, DESCRIPTIONS, COACHING, BATCHES].concat();
    let mut missing = Vec::new();
    for name in names {
        let is_letter = name.len() == 1;
        let is_documented = manual.contains(&format!("`{name}`")) || manual.contains(&format!("\"{name}\""));
        if !is_letter && !is_documented {
            missing.push(name);
        }
    }
    assert!(missing.is_empty(), "docs/protocol.md lacks {missing:?}");
}
