//! The kinds of value in the file, besides numbers, switches and free text.

use std::fmt;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};

use crate::terminal::key::Key;

/// A ready-made set of keys.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Preset {
    Default,
    Vim,
    Wasd,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ThemeName {
    /// Dark or light, as the terminal's background is.
    Auto,
    Dark,
    Light,
    #[serde(alias = "colourblind")]
    Colorblind,
}

/// How many colours the player wants.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ColorDepth {
    /// As many as the terminal seems to have.
    Auto,
    TrueColor,
    #[serde(rename = "256")]
    Indexed,
    #[serde(rename = "16")]
    Ansi,
    None,
}

/// How a cell of the board is drawn.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CellStyle {
    /// Edged, unless the rule set asks for flat cells.
    Auto,
    Edged,
    Flat,
}

/// Something on the board that has a colour of its own.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub enum Block {
    I,
    O,
    T,
    J,
    L,
    S,
    Z,
    #[serde(rename = "garbage")]
    Garbage,
}

#[derive(Debug, thiserror::Error)]
#[error("unknown block `{0}`; expected one of I, O, T, J, L, S, Z, garbage")]
pub struct UnknownBlock(String);

impl TryFrom<String> for Block {
    type Error = UnknownBlock;

    fn try_from(name: String) -> Result<Self, UnknownBlock> {
        Ok(match name.to_lowercase().as_str() {
            "i" => Self::I,
            "o" => Self::O,
            "t" => Self::T,
            "j" => Self::J,
            "l" => Self::L,
            "s" => Self::S,
            "z" => Self::Z,
            "garbage" => Self::Garbage,
            _ => return Err(UnknownBlock(name)),
        })
    }
}

/// A colour, which the file has as `#rrggbb`.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Rgb {
    pub red: u8,
    pub green: u8,
    pub blue: u8,
}

impl Rgb {
    /// Returns the colour that is written as `0xrrggbb`.
    pub const fn from_hex(hex: u32) -> Self {
        let [_, red, green, blue] = hex.to_be_bytes();
        Self { red, green, blue }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("expected a colour such as \"#ff8800\"")]
pub struct NotAColor;

impl TryFrom<String> for Rgb {
    type Error = NotAColor;

    fn try_from(text: String) -> Result<Self, NotAColor> {
        let digits = text.strip_prefix('#').ok_or(NotAColor)?;
        // `from_str_radix` alone would also take a sign.
        if digits.len() != 6 || !digits.chars().all(|digit| digit.is_ascii_hexdigit()) {
            return Err(NotAColor);
        }
        u32::from_str_radix(digits, 16).map(Self::from_hex).map_err(|_| NotAColor)
    }
}

impl From<Rgb> for String {
    fn from(color: Rgb) -> Self {
        format!("#{:02x}{:02x}{:02x}", color.red, color.green, color.blue)
    }
}

/// The keys of one control. The file may have a single key without the brackets of a list.
#[derive(Serialize)]
pub struct KeyList(pub Vec<Key>);

/// This is written out because an untagged enum would hide which key is unknown.
impl<'de> Deserialize<'de> for KeyList {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(KeyListVisitor)
    }
}

struct KeyListVisitor;

impl<'de> Visitor<'de> for KeyListVisitor {
    type Value = KeyList;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(r#"a list of keys, such as ["left", "h"]"#)
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<KeyList, E> {
        let key = Key::try_from(name.to_owned()).map_err(E::custom)?;
        Ok(KeyList(vec![key]))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, names: A) -> Result<KeyList, A::Error> {
        let keys = Vec::deserialize(SeqAccessDeserializer::new(names))?;
        Ok(KeyList(keys))
    }
}
