//! What a terminal with the kitty keyboard protocol sends for a key, given its Unicode number.

/// The answer to the client's question whether the terminal has the protocol.
pub const SUPPORTED: &str = "\x1b[?15u";

pub const ENTER: char = '\r';
pub const LEFT_SHIFT: char = '\u{e061}';
pub const LEFT_CTRL: char = '\u{e062}';
pub const RIGHT_CTRL: char = '\u{e068}';
/// These are the arrows of the keypad, which count as the usual ones.
pub const LEFT: char = '\u{e049}';
pub const DOWN: char = '\u{e04c}';

pub const QUESTION_MARK: &str = "\x1b[57441;2u\x1b[47:63;2u\x1b[47:63;2:3u\x1b[57441;1:3u";

pub fn press(key: char) -> String {
    format!("\x1b[{}u", u32::from(key))
}

pub fn repeat(key: char) -> String {
    format!("\x1b[{};1:2u", u32::from(key))
}

pub fn release(key: char) -> String {
    format!("\x1b[{};1:3u", u32::from(key))
}

pub fn tap(key: char) -> String {
    press(key) + &release(key)
}

pub fn press_with_ctrl(key: char) -> String {
    format!("\x1b[{};5u", u32::from(key))
}
