//! What config.toml can say.

use std::collections::BTreeMap;

use minoline_protocol::commands::Handling;
use minoline_protocol::text::{MAX_NAME, is_control, printable};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

use super::keys::{Control, Keys, Preset};
use crate::terminal::abilities::Depth;

pub const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    version: u64,
    #[serde(deserialize_with = "name")]
    pub name: String,
    /// Whether the client's own engine listens for watchers.
    pub spectators: bool,
    pub key_preset: Preset,
    pub game: GameSettings,
    pub handling: HandlingSettings,
    pub display: Display,
    pub colors: BTreeMap<Block, Rgb>,
    pub keys: BTreeMap<Control, Keys>,
    pub gerbtris_keys: BTreeMap<Control, Keys>,
}

impl Default for Settings {
    fn default() -> Self {
        let login = ["USER", "LOGNAME"].into_iter().flat_map(std::env::var).find(|name| !name.is_empty());
        Self {
            version: VERSION,
            name: printable(login.as_deref().unwrap_or("player"), MAX_NAME),
            spectators: true,
            key_preset: Preset::Default,
            game: GameSettings::default(),
            handling: HandlingSettings::default(),
            display: Display::default(),
            colors: BTreeMap::new(),
            keys: BTreeMap::new(),
            gerbtris_keys: BTreeMap::new(),
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GameSettings {
    #[serde(deserialize_with = "lower_case")]
    pub rules: String,
    #[serde(deserialize_with = "lower_case")]
    pub mode: String,
    /// The rule set's lowest if absent.
    pub level: Option<u64>,
    pub countdown: bool,
    #[serde(deserialize_with = "within::<_, 1, { minoline_engine::arena::MAX_LEVEL }>")]
    pub bot_level: u64,
}

impl Default for GameSettings {
    fn default() -> Self {
        Self { rules: "modern".into(), mode: "endless".into(), level: None, countdown: true, bot_level: 3 }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HandlingSettings {
    #[serde(deserialize_with = "within::<_, 0, { Handling::MAX }>")]
    pub das_ms: u64,
    #[serde(deserialize_with = "within::<_, 0, { Handling::MAX }>")]
    pub arr_ms: u64,
    #[serde(deserialize_with = "within::<_, 0, { Handling::MAX }>")]
    pub soft_drop_factor: u64,
}

impl Default for HandlingSettings {
    fn default() -> Self {
        Self { das_ms: 167, arr_ms: 33, soft_drop_factor: 20 }
    }
}

impl From<HandlingSettings> for Handling {
    fn from(HandlingSettings { das_ms, arr_ms, soft_drop_factor }: HandlingSettings) -> Self {
        let mut handling = Self::default();
        handling.das_ms = Some(das_ms);
        handling.arr_ms = Some(arr_ms);
        handling.soft_drop_factor = Some(soft_drop_factor);
        handling
    }
}

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Display {
    pub theme: ThemeName,
    pub color_depth: Depth,
    pub ghost: bool,
    pub effects: bool,
    pub bell: bool,
}

impl Default for Display {
    fn default() -> Self {
        Self { theme: ThemeName::Auto, color_depth: Depth::Auto, ghost: true, effects: true, bell: true }
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ThemeName {
    Auto,
    Dark,
    Light,
    #[serde(alias = "colourblind")]
    Colorblind,
}

/// What a cell can hold, in the order of the themes' tables.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Block {
    #[serde(alias = "i")]
    I,
    #[serde(alias = "o")]
    O,
    #[serde(alias = "t")]
    T,
    #[serde(alias = "j")]
    J,
    #[serde(alias = "l")]
    L,
    #[serde(alias = "s")]
    S,
    #[serde(alias = "z")]
    Z,
    #[serde(rename = "garbage")]
    Garbage,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Rgb(pub u32);

impl TryFrom<String> for Rgb {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6 && !digits.starts_with('+'));
        digits
            .and_then(|digits| u32::from_str_radix(digits, 16).ok())
            .map(Self)
            .ok_or("expected a colour such as \"#ff8800\"")
    }
}

impl From<Rgb> for String {
    fn from(color: Rgb) -> Self {
        format!("#{:06x}", color.0)
    }
}

fn name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let name = String::deserialize(deserializer)?;
    let fits = name.chars().count() <= MAX_NAME && !name.contains(is_control);
    fits.then_some(name)
        .ok_or_else(|| D::Error::custom(format!("a name has at most {MAX_NAME} characters, none a control character")))
}

fn lower_case<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    String::deserialize(deserializer).map(|text| text.to_lowercase())
}

fn within<'de, D: Deserializer<'de>, const LEAST: u64, const MOST: u64>(deserializer: D) -> Result<u64, D::Error> {
    let number = u64::deserialize(deserializer).ok().filter(|number| (LEAST..=MOST).contains(number));
    number.ok_or_else(|| D::Error::custom(format!("expected a whole number from {LEAST} to {MOST}, without quotes")))
}
