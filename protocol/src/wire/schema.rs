//! The JSON Schema of the protocol, generated from the wire types.

use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use super::{Command, Envelope, Id};

/// A schema that accepts any line of either side. `$defs/Command` and `$defs/Message` accept one.
pub fn schema() -> Value {
    let mut generator = SchemaSettings::draft2020_12().into_generator();
    let message = generator.subschema_for::<Envelope>();
    let id = generator.subschema_for::<Option<Id>>();
    let game = generator.subschema_for::<Option<u64>>();
    let commands: Vec<Value> = Command::schemas(&mut generator)
        .into_iter()
        .map(|(name, description, fields)| {
            let mut command = fields.to_value();
            command["description"] = description.into();
            command["properties"]["type"] = json!({"const": name});
            command["properties"]["id"] = json!(id);
            command["properties"]["game"] = json!(game);
            let mut required = command["required"].as_array().cloned().unwrap_or_default();
            required.insert(0, "type".into());
            command["required"] = required.into();
            command
        })
        .collect();
    let mut definitions = generator.take_definitions(true);
    definitions.insert("Command".into(), json!({"oneOf": commands}));
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": format!("Minoline protocol, version {}", crate::VERSION),
        "anyOf": [{"$ref": "#/$defs/Command"}, message],
        "$defs": definitions,
    })
}
