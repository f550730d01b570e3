//! What a terminal without the kitty keyboard protocol sends for the keys that have no letter.

pub const LEFT: &str = "\x1b[D";
pub const RIGHT: &str = "\x1b[C";
pub const DOWN: &str = "\x1b[B";
pub const HOME: &str = "\x1b[H";
pub const END: &str = "\x1b[F";
pub const TAB: &str = "\t";
pub const ENTER: &str = "\r";
pub const ESCAPE: &str = "\x1b";
pub const BACKSPACE: &str = "\x7f";
pub const SPACE: &str = " ";
pub const CTRL_C: &str = "\x03";
pub const CTRL_D: &str = "\x04";
pub const CTRL_Z: &str = "\x1a";

/// Returns the default keys for a list of the protocol's actions.
pub fn for_path(path: &serde_json::Value) -> String {
    let key_of = |action| match super::string(action) {
        "left" => LEFT,
        "right" => RIGHT,
        "soft_drop" => DOWN,
        "hard_drop" => SPACE,
        "rotate_cw" => "x",
        "rotate_ccw" => "z",
        "rotate_180" => "a",
        "hold" => "c",
        other => panic!("no key is bound to {other}"),
    };
    super::list(path).iter().map(key_of).collect()
}
