//! Makes the schema of each command accept just what an engine does: its ranges, its names and `null`.

use serde_json::{Value, json};

use super::edit::{Definitions, allow_null_where_optional, refer_to, require_type};
use super::{combinations, descriptions};
use crate::codec::field_limits::{MAX_CLOCK_MS, MAX_COUNTDOWN_MS, MAX_NOTE, MAX_PREVIEWS, MAX_TITLE, PLAYBACK_SPEEDS};
use crate::codec::{BATCH_COUNTS, BATCH_MOVES, MAX_CHART_POINTS, PAGE_SIZES};
use crate::codec::{BOT_LEVELS, FIELD_WIDTHS, MAX_FAILURES, MAX_SOLUTIONS, MAX_SOLVE_HEIGHT};
use crate::commands::Handling;
use crate::messages::Hello;
use crate::text::{CONTROL_RANGES, MAX_NAME};
use crate::types::MAX_EXACT;

/// The objects that occur only within commands.
const PARTS_OF_COMMANDS: [&str; 8] =
    ["Bot", "Episode", "GoalInCommand", "Handling", "Move", "Overrides", "Paint", "Setup"];

pub fn complete(definitions: &mut Definitions, hello: &Hello) {
    for name in PARTS_OF_COMMANDS {
        complete_fields(&mut definitions[name], hello);
    }
    descriptions::limit_fields(definitions);
    set_range(&mut definitions["Bot"]["properties"]["level"], *BOT_LEVELS.start(), *BOT_LEVELS.end());

    for command in definitions["Command"]["oneOf"].as_array_mut().into_iter().flatten() {
        require_type(command);
        if command["properties"]["type"]["const"] == "new_batch" {
            refer_to(&mut command["properties"]["options"], "OptionsInCommand");
        }
        let mut names = hello.clone();
        if matches!(command["properties"]["type"]["const"].as_str(), Some("stats" | "history")) {
            names.modes.push("versus".into());
        }
        complete_fields(command, &names);

        if command["properties"]["type"]["const"] == "load" {
            command["properties"]["save"]["not"] = json!({"type": "null"});
        }
        if command["properties"]["type"]["const"] == "solve" {
            // This counts the rows to clear, and has other limits than the height of a field.
            set_range(&mut command["properties"]["height"], 1, MAX_SOLVE_HEIGHT);
            set_range(&mut command["properties"]["width"], *FIELD_WIDTHS.start(), *FIELD_WIDTHS.end());
        }

        let name = command["properties"]["type"]["const"].as_str().unwrap_or_default();
        let forbidden = combinations::forbidden(name, hello);
        if !forbidden.is_empty() {
            command["not"] = json!({"anyOf": forbidden});
        }
    }

    let options = options_in_command(definitions);
    definitions.insert("OptionsInCommand".into(), options);

    let board_in_command = json!({
        "description": "A board as a command may give it: in either letter case, and with `null` for an empty row.",
        "type": "object",
        "propertyNames": {"pattern": r"^\+?0*[1-3]?[0-9]$"},
        "additionalProperties": {"type": ["string", "null"], "pattern": "^[.IOTJLSZGiotjlszg]{4,10}$"},
    });
    definitions.insert("BoardInCommand".into(), board_in_command);
}

/// Returns the schema of `new_game`, less the fields that every command has.
fn options_in_command(definitions: &Definitions) -> Value {
    let mut commands = definitions["Command"]["oneOf"].as_array().into_iter().flatten();
    let mut options =
        commands.find(|command| command["properties"]["type"]["const"] == "new_game").cloned().unwrap_or_default();
    options["description"] = json!("The fields of `new_game`, as another command may give them.");
    options["required"] = json!([]);
    if let Some(properties) = options["properties"].as_object_mut() {
        properties.retain(|name, _| !["type", "id", "game"].contains(&name.as_str()));
    }
    options
}

fn complete_fields(object: &mut Value, hello: &Hello) {
    if let Some(properties) = object["properties"].as_object_mut() {
        for (name, field) in properties {
            limit_field(name, field, hello);
        }
    }
    allow_null_where_optional(object);
}

/// A field has the same limits in every command that has it.
fn limit_field(name: &str, field: &mut Value, hello: &Hello) {
    if field["type"] == "integer" {
        let is_signed = field["minimum"].is_null();
        if is_signed {
            // The parser reads a negative number as a float, and takes it only if that is exact.
            set_range(field, -MAX_EXACT.cast_signed(), i64::MAX);
        } else {
            set_range(field, 0, u64::MAX);
        }
    }

    match name {
        "seed" => set_range(field, 0, MAX_EXACT),
        "piece" | "piece_limit" | "first_to" | "step_limit" | "illegal_limit" => set_range(field, 1, MAX_EXACT),
        "previews" => set_range(field, 0, MAX_PREVIEWS),
        "countdown_ms" => set_range(field, 0, MAX_COUNTDOWN_MS),
        "ms" | "advance_ms" | "step_ms" => set_range(field, 0, MAX_CLOCK_MS),
        "count" => set_range(field, *BATCH_COUNTS.start(), *BATCH_COUNTS.end()),
        "max_moves" => set_range(field, *BATCH_MOVES.start(), *BATCH_MOVES.end()),
        "das_ms" | "arr_ms" | "soft_drop_factor" | "das_cut_ms" | "drop_guard_ms" | "drop_gap_ms" => {
            set_range(field, 0, Handling::MAX)
        }
        "solutions" => set_range(field, 0, MAX_SOLUTIONS),
        "failures" => set_range(field, 0, MAX_FAILURES),
        "points" => set_range(field, 0, MAX_CHART_POINTS),
        "page_size" => set_range(field, *PAGE_SIZES.start(), *PAGE_SIZES.end()),
        "speed" => set_range(field, *PLAYBACK_SPEEDS.start(), *PLAYBACK_SPEEDS.end()),
        "rules" => field["enum"] = json!(hello.rules),
        "mode" => field["enum"] = json!(hello.modes),
        "board" | "outline" => refer_to(field, "BoardInCommand"),
        "player" | "opponent" => limit_text(field, MAX_NAME, control_character_pattern()),
        "title" => limit_text(field, MAX_TITLE, control_character_pattern()),
        "note" => limit_text(field, MAX_NOTE, format!(r"(?!\n){}", control_character_pattern())),
        _ => {}
    }
}

fn limit_text(field: &mut Value, most: usize, forbidden_pattern: String) {
    field["maxLength"] = json!(most);
    field["not"] = json!({"type": "string", "pattern": forbidden_pattern});
}

fn set_range<T: Into<Value>>(field: &mut Value, least: T, most: T) {
    field["minimum"] = least.into();
    field["maximum"] = most.into();
}

fn control_character_pattern() -> String {
    let mut controls = String::new();
    for range in CONTROL_RANGES {
        controls += &format!(r"\u{:04x}-\u{:04x}", u32::from(*range.start()), u32::from(*range.end()));
    }
    format!("[{controls}]")
}
