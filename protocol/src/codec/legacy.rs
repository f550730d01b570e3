//! Reads the lines of replays up to version 3, which can be piped into an engine like any others.

use super::json::{Fields, Json};

/// The handling of a replay up to this version may have `strict_finesse`.
pub const LAST_WITH_STRICT_FINESSE: u64 = 3;

/// Takes `strict_finesse` out of a command. It never changed the play, and every game is now judged that way.
pub fn drop_strict_finesse(fields: &mut Fields) {
    fields.retain(|(name, _)| name != "strict_finesse");
    if let Some((_, Json::Object(handling))) = fields.iter_mut().find(|(name, _)| name == "handling") {
        drop_strict_finesse(handling);
    }
}
