//! Small changes to a schema.

use serde_json::{Map, Value, json};

/// The schemas under `$defs`, by name.
pub type Definitions = Map<String, Value>;

const DEFINITIONS: &str = "#/$defs/";

pub fn reference(name: &str) -> Value {
    json!({"$ref": format!("{DEFINITIONS}{name}")})
}

/// Returns the name of the definition that `schema` refers to, if it is a reference.
pub fn referred_name(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.strip_prefix(DEFINITIONS)
}

/// Makes a reference refer to another definition, and keeps its description.
pub fn refer_to(schema: &mut Value, name: &str) {
    schema["$ref"] = reference(name)["$ref"].take();
}

pub fn require_type(object: &mut Value) {
    let mut required = object["required"].as_array().cloned().unwrap_or_default();
    required.insert(0, "type".into());
    object["required"] = required.into();
}

/// Lets every property of an object that may be absent also be `null`.
pub fn allow_null_where_optional(object: &mut Value) {
    let required = object["required"].as_array().cloned().unwrap_or_default();
    let Some(properties) = object["properties"].as_object_mut() else { return };
    for (name, property) in properties {
        if !required.contains(&json!(name)) {
            allow_null(property);
        }
    }
}

fn allow_null(schema: &mut Value) {
    if schema["type"].is_string() && schema["enum"].is_null() {
        schema["type"] = json!([schema["type"], "null"]);
        return;
    }

    let description = schema.as_object_mut().and_then(|keywords| keywords.remove("description"));
    *schema = json!({"anyOf": [schema, {"type": "null"}]});
    if let Some(description) = description {
        schema["description"] = description;
    }
}
