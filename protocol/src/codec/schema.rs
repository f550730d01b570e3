//! The JSON Schema of the protocol, generated from the types.

use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use crate::commands::Command;
use crate::messages::Envelope;
use crate::types::{GameId, RequestId, VERSION};

/// A schema that accepts any line of either side. `$defs/Command` and `$defs/Message` accept one side's.
pub fn schema() -> Value {
    let mut generator = SchemaSettings::draft2020_12().into_generator();
    let message = generator.subschema_for::<Envelope>();
    let id = generator.subschema_for::<Option<RequestId>>();
    let game = generator.subschema_for::<Option<GameId>>();

    let mut commands = Vec::new();
    for (name, fields) in Command::schemas(&mut generator) {
        let mut command = fields.to_value();
        command["properties"]["type"] = json!({"const": name});
        command["properties"]["id"] = json!(id);
        command["properties"]["game"] = json!(game);
        require_type(&mut command);
        commands.push(command);
    }

    let mut definitions = generator.take_definitions(true);
    inline_variants(&mut definitions, "Message");
    inline_variants(&mut definitions, "Event");
    definitions.insert("Command".into(), json!({"oneOf": commands}));
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": format!("Minoline protocol, version {VERSION}"),
        "anyOf": [{"$ref": "#/$defs/Command"}, message],
        "$defs": definitions,
    })
}

/// Schemars describes each variant of an enum as a `$ref` to its struct, with `type` beside that.
/// Many code generators ignore whatever stands beside a `$ref`, so the two become one object here.
fn inline_variants(definitions: &mut Map<String, Value>, name: &str) {
    let Some(mut whole) = definitions.remove(name) else { return };
    for variant in whole["oneOf"].as_array_mut().into_iter().flatten() {
        let struct_name = variant["$ref"].as_str().unwrap_or_default().trim_start_matches("#/$defs/");
        if let Some(mut fields) = definitions.remove(struct_name) {
            fields["properties"]["type"] = variant["properties"]["type"].take();
            require_type(&mut fields);
            *variant = fields;
        }
    }
    definitions.insert(name.into(), whole);
}

fn require_type(object: &mut Value) {
    let mut required = object["required"].as_array().cloned().unwrap_or_default();
    required.insert(0, "type".into());
    object["required"] = required.into();
}
