//! The manual and the schema say what the engine does.

use minoline_protocol::wire;
use serde_json::Value;

use crate::support::*;

const PROTOCOL: &str = include_str!("../../docs/protocol.md");

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

/// An example may leave out fields and the ends of lists. What it shows as empty is empty.
fn shows(example: &Value, real: &Value) -> bool {
    match (example, real) {
        (Value::Object(fields), _) if !fields.is_empty() => {
            fields.iter().all(|(name, value)| shows(value, &real[name]))
        }
        (Value::Array(items), _) if !items.is_empty() => {
            items.iter().enumerate().all(|(at, item)| shows(item, &real[at]))
        }
        _ => example == real,
    }
}

#[test]
fn the_protocols_examples_are_true() {
    assert!(blocks(PROTOCOL, "jsonl").count() >= 7);
    for block in blocks(PROTOCOL, "jsonl") {
        let engine = Peer::spawn(Home::new().command("exec minoline engine"));
        let mut engine = if block.starts_with('>') { engine.greeted() } else { engine };
        for line in block.lines() {
            match line.split_at(2) {
                ("> ", command) => engine.write(format!("{command}\n")),
                (_, example) => {
                    let real = engine.read();
                    assert!(shows(&serde_json::from_str(example).unwrap(), &real), "{example}\nis not\n{real}");
                }
            }
        }
        assert_eq!(engine.finish(), [] as [Value; 0]);
    }
}

#[test]
fn the_scripts_to_paste_run() {
    for page in [PROTOCOL, include_str!("../../README.md")] {
        let script = blocks(page, "sh").find(|block| block.contains("| minoline engine")).unwrap();
        assert_eq!(Home::new().run_json(script).last().unwrap()["events"][0]["type"], "lock");
    }
}

#[test]
fn the_schema_is_current() {
    let (path, current) =
        (concat!(env!("CARGO_MANIFEST_DIR"), "/docs/protocol.schema.json"), format!("{:#}\n", wire::schema()));
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        std::fs::write(path, &current).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == current, "run `UPDATE_SCHEMA=1 cargo test schema`");
}

fn names<'a>(schema: &'a Value, found: &mut Vec<&'a str>) {
    found.extend(schema["properties"].as_object().into_iter().flatten().map(|(name, _)| name.as_str()));
    found.extend(schema["enum"].as_array().into_iter().flatten().chain([&schema["const"]]).filter_map(Value::as_str));
    let children = schema
        .as_object()
        .into_iter()
        .flat_map(|fields| fields.values())
        .chain(schema.as_array().into_iter().flatten());
    children.for_each(|child| names(child, found));
}

#[test]
fn the_manual_has_every_name_in_the_schema() {
    let (schema, mut all) = (wire::schema(), Vec::new());
    names(&schema, &mut all);
    assert!(all.len() > 200);
    all.retain(|name| {
        name.len() > 1 && !PROTOCOL.contains(&format!("`{name}`")) && !PROTOCOL.contains(&format!("\"{name}\""))
    });
    assert_eq!(all, [] as [&str; 0]);
}
