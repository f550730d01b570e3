//! Which key does what: a preset, with the player's own bindings on top.

pub use super::control::{Control, Tool};
use super::presets::{self, PresetKeys};
use super::v1::{KeyTable, Preset, Settings};
use crate::terminal::key::{Key, KeyEvent};

/// Gerbtris keeps its own keys, unless the player has chosen a preset.
fn uses_gerbtris_keys(settings: &Settings, rules: &str) -> bool {
    rules == "gerbtris" && settings.key_preset == Preset::Default
}

/// Returns the name of the table in config.toml that holds the player's keys for a rule set.
pub fn table_name(settings: &Settings, rules: &str) -> &'static str {
    if uses_gerbtris_keys(settings, rules) { "gerbtris_keys" } else { "keys" }
}

struct Binding {
    control: Control,
    key: Key,
}

/// The keys in force for one rule set.
pub struct Keymap {
    bindings: Vec<Binding>,
}

impl Keymap {
    pub fn new(settings: &Settings, rules: &str) -> Self {
        if uses_gerbtris_keys(settings, rules) {
            return Self::combine(&settings.gerbtris_keys, presets::GERBTRIS);
        }
        let preset = match settings.key_preset {
            Preset::Default => presets::DEFAULT,
            Preset::Vim => presets::VIM,
            Preset::Wasd => presets::WASD,
        };
        Self::combine(&settings.keys, preset)
    }

    /// The preset fills in only the controls and the keys that the player has not bound.
    fn combine(own: &KeyTable, preset: PresetKeys) -> Self {
        let mut bindings = Vec::new();
        for (&control, keys) in own {
            for &key in &keys.0 {
                bindings.push(Binding { control, key });
            }
        }

        for &(control, keys) in preset.iter().chain(presets::TOOLS) {
            if own.contains_key(&control) {
                continue;
            }
            for &key in keys {
                let is_taken = bindings.iter().any(|binding| binding.key == key);
                if !is_taken {
                    bindings.push(Binding { control, key });
                }
            }
        }
        Self { bindings }
    }

    /// Returns the keys that are bound to `control`.
    pub fn keys(&self, control: Control) -> impl Iterator<Item = Key> {
        self.bindings.iter().filter(move |binding| binding.control == control).map(|binding| binding.key)
    }

    /// Returns the controls that `key` is bound to. More than one is a conflict, which the first wins.
    pub fn controls(&self, key: Key) -> impl Iterator<Item = Control> {
        self.bindings.iter().filter(move |binding| binding.key == key).map(|binding| binding.control)
    }

    pub fn is_for(&self, event: &KeyEvent, tool: Tool) -> bool {
        self.control(event) == Some(Control::Tool(tool))
    }

    /// Returns what a key does. What it types counts first, so that `?` can be bound apart from `/`.
    /// An unbound key of another alphabet acts as the Latin key in its place.
    pub fn control(&self, event: &KeyEvent) -> Option<Control> {
        let readings = [event.typed(), event.key, event.latin()];
        readings.into_iter().find_map(|key| self.controls(key).next())
    }
}
