//! Keys, their names, and what a terminal tells about one.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A key, without regard to case or modifiers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Key {
    Char(char),
    Left,
    Right,
    Up,
    Down,
    Enter,
    Esc,
    Tab,
    Backspace,
    Insert,
    Delete,
    Home,
    End,
    PageUp,
    PageDown,
    F(u8),
    /// Any other key, by its number in the kitty keyboard protocol.
    Other(u32),
}

const NAMES: [(&str, Key); 24] = [
    ("space", Key::Char(' ')),
    ("left", Key::Left),
    ("right", Key::Right),
    ("up", Key::Up),
    ("down", Key::Down),
    ("enter", Key::Enter),
    ("esc", Key::Esc),
    ("tab", Key::Tab),
    ("backspace", Key::Backspace),
    ("insert", Key::Insert),
    ("delete", Key::Delete),
    ("home", Key::Home),
    ("end", Key::End),
    ("page_up", Key::PageUp),
    ("page_down", Key::PageDown),
    ("caps_lock", Key::Other(57358)),
    ("left_shift", Key::Other(57441)),
    ("left_ctrl", Key::Other(57442)),
    ("left_alt", Key::Other(57443)),
    ("left_super", Key::Other(57444)),
    ("right_shift", Key::Other(57447)),
    ("right_ctrl", Key::Other(57448)),
    ("right_alt", Key::Other(57449)),
    ("right_super", Key::Other(57450)),
];

impl Key {
    pub fn of_char(c: char) -> Self {
        Self::Char(c.to_lowercase().next().unwrap_or(c))
    }

    /// The key in the same place on a US keyboard, for the Russian, Ukrainian and Belarusian layouts.
    pub fn on_us_layout(self) -> Option<Self> {
        let places = "йцукенгшщзхъфывапролджэячсмитьбюіїєў".chars().zip("qwertyuiop[]asdfghjkl;'zxcvbnm,.s]'o".chars());
        places.into_iter().find(|&(cyrillic, _)| self == Self::Char(cyrillic)).map(|(_, us)| Self::Char(us))
    }

    /// As hints show it.
    pub fn label(self, has_unicode: bool) -> String {
        match self {
            Self::Left if has_unicode => "←".into(),
            Self::Right if has_unicode => "→".into(),
            Self::Up if has_unicode => "↑".into(),
            Self::Down if has_unicode => "↓".into(),
            Self::Char(c) if c != ' ' => c.into(),
            _ => capitalized(&self.to_string().replace('_', " ")),
        }
    }
}

fn capitalized(name: &str) -> String {
    let mut letters = name.chars();
    match letters.next() {
        Some(first) => format!("{}{}", first.to_ascii_uppercase(), letters.as_str()),
        None => String::new(),
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (NAMES.iter().find(|(_, key)| key == self), self) {
            (Some((name, _)), _) => f.write_str(name),
            (_, Self::Char(c)) => write!(f, "{c}"),
            (_, Self::F(number)) => write!(f, "f{number}"),
            (_, Self::Other(code)) => write!(f, "key{code}"),
            _ => Ok(()),
        }
    }
}

impl From<Key> for String {
    fn from(key: Key) -> Self {
        key.to_string()
    }
}

#[derive(Debug, thiserror::Error)]
#[error("unknown key {}; expected one character, f1 to f12, or one of {}", minoline_protocol::text::quoted(.0), NAMES.map(|(name, _)| name).join(", "))]
pub struct UnknownKey(String);

impl TryFrom<String> for Key {
    type Error = UnknownKey;

    fn try_from(text: String) -> Result<Self, UnknownKey> {
        let name = text.to_lowercase().replace([' ', '-'], "_");
        let character = text.parse().ok().filter(|c: &char| !c.is_control()).map(Self::of_char);
        let named = || NAMES.iter().find(|(known, _)| *known == name).map(|&(_, key)| key);
        let function = || name.strip_prefix('f')?.parse().ok().filter(|number| (1..=12).contains(number)).map(Self::F);
        let other = || name.strip_prefix("key")?.parse().ok().map(Self::Other);
        character.or_else(named).or_else(function).or_else(other).ok_or(UnknownKey(text))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion {
    /// A terminal without the kitty protocol reports repeats as presses too.
    Press,
    Repeat,
    Release,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct KeyEvent {
    pub key: Key,
    /// The key in the same place on a US keyboard, or `key` again.
    pub base: Key,
    /// What it types.
    pub text: Option<char>,
    pub ctrl: bool,
    pub motion: Motion,
}

impl KeyEvent {
    pub fn press(key: Key) -> Self {
        Self { key, base: key.on_us_layout().unwrap_or(key), text: None, ctrl: false, motion: Motion::Press }
    }

    /// The key as menus understand it: a Latin letter as typed, and any other by its place.
    pub fn latin(&self) -> Key {
        match self.key {
            Key::Char(c) if !c.is_ascii() => self.base,
            key => key,
        }
    }
}
