//! The JSON Schema of the protocol, generated from the types.

use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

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
        let mut required = command["required"].as_array().cloned().unwrap_or_default();
        required.insert(0, "type".into());
        command["required"] = required.into();
        commands.push(command);
    }

    let mut definitions = generator.take_definitions(true);
    definitions.insert("Command".into(), json!({"oneOf": commands}));
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": format!("Minoline protocol, version {VERSION}"),
        "anyOf": [{"$ref": "#/$defs/Command"}, message],
        "$defs": definitions,
    })
}
