//! Makes each message and each event one whole object in the schema.

use serde_json::{Value, json};

use super::edit::{Definitions, reference, referred_name, require_type};

pub fn complete(definitions: &mut Definitions) {
    inline_variants(definitions, "Event");
    inline_variants(definitions, "Message");

    for message in variants(&mut definitions["Message"]) {
        let fields = &mut message["properties"];
        fields["id"] = reference("Id");
        fields["push"] = json!({"description": "True if this answers no command.", "type": "boolean"});
        if fields["type"]["const"] == "delta" {
            fields["patch"] = reference("StatePatch");
        }
    }
}

/// Schemars describes each variant of an enum as a `$ref` to its struct, with `type` beside that.
/// Many code generators ignore whatever stands beside a `$ref`, so the two become one object here.
fn inline_variants(definitions: &mut Definitions, name: &str) {
    let mut whole = definitions[name].take();
    for variant in variants(&mut whole) {
        if let Some(struct_name) = referred_name(variant)
            && let Some(mut fields) = definitions.remove(struct_name)
        {
            fields["properties"]["type"] = variant["properties"]["type"].take();
            require_type(&mut fields);
            *variant = fields;
        }
    }
    definitions[name] = whole;
}

fn variants(whole: &mut Value) -> impl Iterator<Item = &mut Value> {
    whole["oneOf"].as_array_mut().into_iter().flatten()
}
