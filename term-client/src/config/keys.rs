//! Which key does what: a preset, with the player's own bindings on top.

use std::fmt;

use minoline_protocol::types::Action;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, Deserializer, SeqAccess};
use serde::{Deserialize, Serialize};

use super::Settings;
use crate::terminal::key::{Key, KeyEvent};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&str")]
pub enum Control {
    Game(Action),
    Pause,
    Restart,
    Quit,
}

impl Control {
    pub fn all() -> impl Iterator<Item = Self> {
        Action::ALL.iter().copied().map(Self::Game).chain([Self::Pause, Self::Restart, Self::Quit])
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Game(Action::Left) => "Move left",
            Self::Game(Action::Right) => "Move right",
            Self::Game(Action::SoftDrop) => "Soft drop",
            Self::Game(Action::HardDrop) => "Hard drop",
            Self::Game(Action::RotateCw) => "Turn right",
            Self::Game(Action::RotateCcw) => "Turn left",
            Self::Game(Action::Rotate180) => "Half turn",
            Self::Game(Action::Hold) => "Hold",
            Self::Game(Action::Undo) => "Undo",
            Self::Game(other) => other.name(),
            Self::Pause => "Pause",
            Self::Restart => "Restart",
            Self::Quit => "Quit",
        }
    }
}

impl From<Control> for &str {
    fn from(control: Control) -> Self {
        match control {
            Control::Game(action) => action.name(),
            Control::Pause => "pause",
            Control::Restart => "restart",
            Control::Quit => "quit",
        }
    }
}

impl TryFrom<String> for Control {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        Self::all().find(|&control| name.eq_ignore_ascii_case(control.into())).ok_or_else(|| {
            format!(
                "unknown action `{name}`; expected one of {}",
                Self::all().map(Into::into).collect::<Vec<&str>>().join(", ")
            )
        })
    }
}

/// In the file, one key or a list.
#[derive(Serialize)]
pub struct Keys(pub Vec<Key>);

impl<'de> Deserialize<'de> for Keys {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl<'de> de::Visitor<'de> for Visitor {
            type Value = Vec<Key>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str(r#"a list of keys, such as ["left", "h"]"#)
            }

            fn visit_str<E: de::Error>(self, name: &str) -> Result<Vec<Key>, E> {
                Key::try_from(name.to_owned()).map(|key| vec![key]).map_err(E::custom)
            }

            fn visit_seq<A: SeqAccess<'de>>(self, keys: A) -> Result<Vec<Key>, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(keys))
            }
        }

        deserializer.deserialize_any(Visitor).map(Self)
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Preset {
    Default,
    Vim,
    #[serde(alias = "WASD")]
    Wasd,
}

/// The keys of each control, in the order of `Control::all`.
const DEFAULT: [&str; 12] = ["left", "right", "down", "space", "up x", "z", "a", "c", "u backspace", "p esc", "r", "q"];
const VIM: [&str; 12] = ["h", "l", "j", "space", "k f", "d", "s", "a", "u", "p esc", "r", "q"];
const WASD: [&str; 12] =
    ["a", "d", "s", "w space", "k right", "j left", "l up", "c left_shift", "u", "p esc", "r", "q"];
/// Gerbtris keeps its own keys, unless the player has chosen a preset.
const GERBTRIS: [&str; 12] =
    ["z left", "x right", "m down", "", "space up", "", "", "", "u backspace", "p esc", "r", "q"];

pub struct Keymap(Vec<(Control, Key)>);

/// Whether a rule set is played with Gerbtris's keys.
fn is_gerbtris(settings: &Settings, rules: &str) -> bool {
    settings.key_preset == Preset::Default && rules == "gerbtris"
}

/// The table of config.toml that a rule set's keys are saved in.
pub fn table(settings: &Settings, rules: &str) -> &'static str {
    if is_gerbtris(settings, rules) { "gerbtris_keys" } else { "keys" }
}

impl Keymap {
    /// A key that the player has bound leaves whatever the preset gave it to.
    pub fn new(settings: &Settings, rules: &str) -> Self {
        let (preset, own) = match settings.key_preset {
            _ if is_gerbtris(settings, rules) => (GERBTRIS, &settings.gerbtris_keys),
            Preset::Default => (DEFAULT, &settings.keys),
            Preset::Vim => (VIM, &settings.keys),
            Preset::Wasd => (WASD, &settings.keys),
        };
        let mut bindings: Vec<_> =
            own.iter().flat_map(|(&control, keys)| keys.0.iter().map(move |&key| (control, key))).collect();
        for (control, names) in Control::all().zip(preset).filter(|(control, _)| !own.contains_key(control)) {
            for key in names.split_whitespace().flat_map(|name| Key::try_from(name.to_owned())) {
                if bindings.iter().all(|&(_, bound)| bound != key) {
                    bindings.push((control, key));
                }
            }
        }
        Self(bindings)
    }

    pub fn keys(&self, control: Control) -> impl Iterator<Item = Key> {
        self.0.iter().filter(move |&&(bound, _)| bound == control).map(|&(_, key)| key)
    }

    /// More than one is a conflict, which the first wins.
    pub fn controls(&self, key: Key) -> impl Iterator<Item = Control> {
        self.0.iter().filter(move |&&(_, bound)| bound == key).map(|&(control, _)| control)
    }

    pub fn control(&self, event: &KeyEvent) -> Option<Control> {
        self.controls(event.key).chain(self.controls(event.latin())).next()
    }
}
