//! Puts the schema together.

use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use super::edit::{Definitions, reference};
use super::{commands, messages, patch};
use crate::commands::Command;
use crate::messages::{Hello, Message};
use crate::types::{GameId, RequestId, VERSION};

/// A schema that accepts any line of either side. `$defs/Command` and `$defs/Message` accept one side's.
/// The rule sets, their levels and the modes are those in the engine's `hello`.
pub fn schema(hello: &Hello) -> Value {
    let mut generator = SchemaSettings::draft2020_12().into_generator();
    generator.subschema_for::<Message>();
    let id = generator.subschema_for::<RequestId>();
    let game = generator.subschema_for::<GameId>();

    let mut all_commands = Vec::new();
    for (name, fields) in Command::schemas(&mut generator) {
        let mut command = fields.to_value();
        command["properties"]["type"] = json!({"type": "string", "const": name});
        command["properties"]["id"] = json!(id);
        command["properties"]["game"] = json!(game);
        all_commands.push(command);
    }

    let mut definitions = generator.take_definitions(true);
    definitions.insert("Command".into(), json!({"oneOf": all_commands}));
    make_plain(&mut definitions);

    messages::complete(&mut definitions);
    patch::define(&mut definitions);
    commands::complete(&mut definitions, hello);

    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": format!("Minoline protocol, version {VERSION}"),
        "anyOf": [reference("Command"), reference("Message")],
        "$defs": definitions,
    })
}

/// Removes what describes Rust rather than the protocol.
fn make_plain(definitions: &mut Definitions) {
    for definition in definitions.values_mut() {
        make_schema_plain(definition);
    }
}

fn make_schema_plain(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else { return };

    // Validators know no format such as `uint64`, and the strict ones refuse it.
    keywords.remove("format");

    // Schemars lets every `Option` be `null`. Where the protocol does, that is put back later.
    if let Some(Value::Array(types)) = keywords.get("type")
        && let [only, null] = types.as_slice()
        && null == "null"
    {
        keywords.insert("type".into(), only.clone());
    }
    if let Some(Value::Array(choices)) = keywords.get("anyOf")
        && let [Value::Object(only), null] = choices.as_slice()
        && null["type"] == "null"
    {
        keywords.extend(only.clone());
        keywords.remove("anyOf");
    }

    for (keyword, value) in keywords {
        match (keyword.as_str(), value) {
            ("properties", Value::Object(properties)) => make_plain(properties),
            ("oneOf", Value::Array(choices)) => {
                for choice in choices {
                    make_schema_plain(choice);
                }
            }
            ("items", items) => make_schema_plain(items),
            _ => {}
        }
    }
}
