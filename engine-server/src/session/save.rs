//! A whole game as one JSON value.

use minoline_protocol::text::printable;
use minoline_protocol::wire::MAX_EXACT;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::refusal::Refusal;
use super::spec;
use crate::game::Game;

const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Contents<G> {
    version: u64,
    player: String,
    game: G,
}

pub fn save(game: &Game, player: &str) -> Value {
    let mut save = json!(Contents { version: VERSION, player: player.into(), game });
    save["checksum"] = checksum(&mut save).into();
    save
}

/// The game and its player's name.
pub fn load(save: &Value) -> Result<(Game, String), Refusal> {
    let bad = |cause: &dyn std::fmt::Display| Refusal::BadSave(printable(&cause.to_string(), 200));
    match save["version"].as_u64() {
        Some(VERSION) => {}
        Some(version) => {
            return Err(bad(&format!("it has format version {version}, and this Minoline reads version {VERSION}")));
        }
        None => return Err(bad(&"it has no `version`; send the `save` of a `saved` message as it came")),
    }
    let mut contents = save.clone();
    if save["checksum"] != checksum(&mut contents) {
        return Err(bad(&"its checksum does not match, so it was changed or damaged after it was saved"));
    }
    if !has_exact_numbers(&contents) {
        return Err(bad(&"a number in it is too large"));
    }
    let Contents::<Game> { player, game, .. } = serde_json::from_value(contents).map_err(|error| bad(&error))?;
    game.check().map_err(|cause| bad(&cause))?;
    Ok((game, spec::player(Some(&player)).map_err(|cause| bad(&cause))?))
}

/// FNV-1a of the save as compact JSON with sorted keys, after taking its checksum and its nulls
/// out. It shows an accident or an edit; `Game::check` stands behind it for a forgery.
fn checksum(save: &mut Value) -> String {
    if let Some(fields) = save.as_object_mut() {
        fields.remove("checksum");
    }
    drop_nulls(save);
    save.sort_all_objects();
    let hash = save
        .to_string()
        .bytes()
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    format!("{hash:016x}")
}

fn drop_nulls(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        Value::Object(fields) => fields.retain(|_, field| {
            drop_nulls(field);
            !field.is_null()
        }),
        _ => {}
    }
}

/// With this, no counter is near enough to the end of its type to overflow.
fn has_exact_numbers(value: &Value) -> bool {
    match value {
        Value::Number(number) => number.as_u64().is_none_or(|whole| whole <= MAX_EXACT),
        Value::Array(items) => items.iter().all(has_exact_numbers),
        Value::Object(fields) => fields.values().all(has_exact_numbers),
        _ => true,
    }
}

#[cfg(test)]
pub fn forge(mut save: Value) -> Value {
    save["checksum"] = checksum(&mut save).into();
    save
}
