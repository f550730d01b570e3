//! The rows of the settings menu: what each is called, how its value is shown, and how a key changes it.

use serde_json::{Value, json};

use super::choice::{Direction, adjustable};
use crate::config::Config;

/// A soft drop with this factor is instant.
const INSTANT: u64 = 0;
/// The menu offers these factors, from the slowest to the fastest. The file may have any other.
const SOFT_DROP_FACTORS: [u64; 10] = [1, 2, 4, 6, 10, 15, 20, 30, 40, INSTANT];

pub struct Row {
    /// The setting's name in config.toml, after that of its table and a dot.
    pub place: &'static str,
    pub label: &'static str,
    pub editor: Editor,
    pub help: &'static str,
}

/// How the user changes a setting.
#[derive(PartialEq)]
pub enum Editor {
    /// The value is typed.
    Name,
    Switch,
    Milliseconds {
        step: u64,
    },
    SoftDropFactor,
    OneOf(&'static [&'static str]),
}

pub const ROWS: [Row; 13] = [
    Row { place: "name", label: "Name", editor: Editor::Name, help: "Shown with your scores and to those who watch" },
    Row {
        place: "handling.das_ms",
        label: "DAS",
        editor: Editor::Milliseconds { step: 5 },
        help: "The wait before a held key starts to repeat",
    },
    Row {
        place: "handling.arr_ms",
        label: "ARR",
        editor: Editor::Milliseconds { step: 1 },
        help: "The time between repeats. At 0 the piece goes straight to the wall",
    },
    Row {
        place: "handling.soft_drop_factor",
        label: "Soft drop",
        editor: Editor::SoftDropFactor,
        help: "How many times faster a held soft drop falls",
    },
    Row {
        place: "key_preset",
        label: "Key preset",
        editor: Editor::OneOf(&["default", "vim", "wasd"]),
        help: "Keys that you have bound yourself stay on top",
    },
    Row {
        place: "display.theme",
        label: "Theme",
        editor: Editor::OneOf(&["auto", "dark", "light", "colorblind"]),
        help: "Auto asks the terminal for its background",
    },
    Row {
        place: "display.color_depth",
        label: "Colours",
        editor: Editor::OneOf(&["auto", "truecolor", "256", "16", "none"]),
        help: "Change this if the pieces look wrong",
    },
    Row {
        place: "display.cells",
        label: "Cells",
        editor: Editor::OneOf(&["auto", "edged", "flat"]),
        help: "Auto is edged, and flat under Jetris",
    },
    Row { place: "display.ghost", label: "Ghost", editor: Editor::Switch, help: "Show where the piece will land" },
    Row {
        place: "display.effects",
        label: "Effects",
        editor: Editor::Switch,
        help: "Mark drops, clears and garbage with a brief effect",
    },
    Row { place: "display.bell", label: "Bell", editor: Editor::Switch, help: "Gerbtris rings it when lines clear" },
    Row { place: "game.countdown", label: "Countdown", editor: Editor::Switch, help: "Count down before a timed game" },
    Row {
        place: "spectators",
        label: "Spectators",
        editor: Editor::Switch,
        help: "Let `minoline watch` see your games, from the next start",
    },
];

impl Row {
    /// Returns the setting's value as the menu shows it.
    pub fn shown(&self, config: &Config) -> String {
        let value = self.value(config);
        let text = value.as_str().unwrap_or_default();
        match self.editor {
            Editor::Name => text.into(),
            Editor::Switch => adjustable(if value == true { "on" } else { "off" }),
            Editor::Milliseconds { .. } => adjustable(format!("{value} ms")),
            Editor::SoftDropFactor if value == INSTANT => adjustable("instant"),
            Editor::SoftDropFactor => adjustable(format!("x{value}")),
            Editor::OneOf(_) => adjustable(text),
        }
    }

    /// Moves the setting to its next or previous value, and saves it. The config refuses a value past its limit.
    pub fn change(&self, config: &mut Config, direction: Direction) {
        let value = self.value(config);
        let number = value.as_u64().unwrap_or(0);
        let changed = match self.editor {
            Editor::Name => return,
            Editor::Switch => json!(value == false),
            Editor::Milliseconds { step } => json!(next_multiple(number, step, direction)),
            Editor::SoftDropFactor => json!(next_soft_drop_factor(number, direction)),
            Editor::OneOf(names) => json!(direction.cycle(names, |name| value == *name)),
        };
        config.set(self.place, Some(changed));
    }

    /// Settings have many types, so they are looked up by name in their serialized form.
    fn value(&self, config: &Config) -> Value {
        let mut value = json!(config.settings());
        for name in self.place.split('.') {
            value = value[name].take();
        }
        value
    }
}

/// Returns the nearest multiple of `step` above or below `number`, and never less than 0.
fn next_multiple(number: u64, step: u64, direction: Direction) -> u64 {
    match direction {
        Direction::Next => (number / step + 1) * step,
        Direction::Previous => number.saturating_sub(1) / step * step,
    }
}

/// A factor that the menu does not offer counts as the next faster one that it does.
fn next_soft_drop_factor(factor: u64, direction: Direction) -> u64 {
    let is_at_least_as_fast = |&offered: &u64| offered == INSTANT || (factor != INSTANT && offered >= factor);
    *direction.cycle(&SOFT_DROP_FACTORS, is_at_least_as_fast).unwrap_or(&factor)
}

#[cfg(test)]
mod tests {
    use super::Direction::{Next, Previous};
    use super::*;

    #[test]
    fn milliseconds_move_to_a_multiple_of_their_step() {
        assert_eq!(next_multiple(167, 5, Next), 170);
        assert_eq!(next_multiple(167, 5, Previous), 165);
        assert_eq!(next_multiple(165, 5, Previous), 160);
        assert_eq!(next_multiple(0, 5, Previous), 0);
    }

    #[test]
    fn instant_is_the_fastest_soft_drop() {
        assert_eq!(next_soft_drop_factor(40, Next), INSTANT);
        assert_eq!(next_soft_drop_factor(INSTANT, Next), 1);
        assert_eq!(next_soft_drop_factor(INSTANT, Previous), 40);
        assert_eq!(next_soft_drop_factor(25, Previous), 20);
    }
}
