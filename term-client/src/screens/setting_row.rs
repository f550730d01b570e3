//! One setting as a row of a menu: how its value is shown, how the arrows change it, and what can be typed into it.

use std::ops::RangeInclusive;

use minoline_protocol::commands::Handling;
use serde_json::{Value, json};

use super::choice::{Direction, adjustable};
use crate::config::Config;

/// A soft drop with this factor is instant.
const INSTANT: u64 = 0;
/// The arrows offer these factors, from the slowest to the fastest. Any other can be typed.
const SOFT_DROP_FACTORS: [u64; 10] = [1, 2, 4, 6, 10, 15, 20, 30, 40, INSTANT];
/// Other games give handling in frames, of which there are 60 in a second.
const MS_PER_FRAME: f64 = 1000.0 / 60.0;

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
    Name,
    Switch,
    OneOf(&'static [&'static str]),
    Milliseconds {
        step: u64,
        most: u64,
    },
    /// Milliseconds that can also be read and typed as frames.
    HandlingTime {
        step: u64,
    },
    SoftDropFactor,
    /// The row stands for the whole of `[handling]`, which has a page of its own.
    HandlingPage,
}

/// What was typed is not a number that the setting can have.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("Type a whole number from {} to {}", .0.start(), .0.end())]
pub struct BadNumber(RangeInclusive<u64>);

impl Row {
    /// Returns the setting's value as the menu shows it.
    pub fn shown(&self, config: &Config) -> String {
        let value = self.value(config);
        let text = value.as_str().unwrap_or_default();
        match self.editor {
            Editor::Name => text.into(),
            Editor::Switch => adjustable(if value == true { "on" } else { "off" }),
            Editor::OneOf(_) => adjustable(text),
            Editor::Milliseconds { .. } | Editor::HandlingTime { .. } => adjustable(format!("{value} ms")),
            Editor::SoftDropFactor if value == INSTANT => adjustable("instant"),
            Editor::SoftDropFactor => adjustable(format!("x{value}")),
            Editor::HandlingPage => format!("DAS {}, ARR {} …", value["das_ms"], value["arr_ms"]),
        }
    }

    /// Returns a time of the handling in frames, such as `10.0 F`.
    pub fn shown_in_frames(&self, config: &Config) -> Option<String> {
        let Editor::HandlingTime { .. } = self.editor else { return None };
        let ms = self.value(config).as_f64()?;
        Some(format!("{:.1} F", ms / MS_PER_FRAME))
    }

    /// Moves the setting to its next or previous value, and saves it. The config refuses a value past its limit.
    pub fn change(&self, config: &mut Config, direction: Direction) {
        let value = self.value(config);
        let number = value.as_u64().unwrap_or(0);
        let changed = match self.editor {
            Editor::Name | Editor::HandlingPage => return,
            Editor::Switch => json!(value == false),
            Editor::OneOf(names) => json!(direction.cycle(names, |name| value == *name)),
            Editor::Milliseconds { step, .. } | Editor::HandlingTime { step } => {
                json!(next_multiple(number, step, direction))
            }
            Editor::SoftDropFactor => json!(next_soft_drop_factor(number, direction)),
        };
        config.set(self.place, Some(changed));
    }

    /// Saves what the user has typed. An empty name removes the setting, which brings its default back.
    pub fn set_typed(&self, config: &mut Config, typed: &str) -> Result<(), BadNumber> {
        let typed = typed.trim();
        if typed.is_empty() {
            // A number is typed into an empty field, so there Enter alone must change nothing.
            if self.editor == Editor::Name {
                config.set(self.place, None::<&str>);
            }
        } else if let Some(range) = self.editor.range() {
            match self.editor.parse_number(typed) {
                Some(number) if range.contains(&number) => config.set(self.place, Some(number)),
                _ => return Err(BadNumber(range)),
            }
        } else {
            config.set(self.place, Some(typed));
        }
        Ok(())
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

impl Editor {
    pub fn is_number(&self) -> bool {
        self.range().is_some()
    }

    /// Returns the line that tells what can be typed.
    pub fn prompt(&self) -> &'static str {
        match self {
            Self::Name => "Type a name, or nothing for your login name",
            Self::Milliseconds { .. } => "Type milliseconds",
            Self::HandlingTime { .. } => "Type milliseconds, or frames such as 7.5f",
            Self::SoftDropFactor => "Type a factor, or 0 for instant",
            _ => "Type a number",
        }
    }

    fn range(&self) -> Option<RangeInclusive<u64>> {
        match *self {
            Self::Milliseconds { most, .. } => Some(0..=most),
            Self::HandlingTime { .. } | Self::SoftDropFactor => Some(0..=Handling::MAX),
            Self::Name | Self::Switch | Self::OneOf(_) | Self::HandlingPage => None,
        }
    }

    /// A number may be typed with the unit that the menu shows.
    fn parse_number(&self, typed: &str) -> Option<u64> {
        let typed = typed.to_lowercase();
        if let Self::HandlingTime { .. } = self
            && let Some(frames) = typed.strip_suffix('f')
        {
            return rounded(frames.trim().parse::<f64>().ok()? * MS_PER_FRAME);
        }

        let digits = match self {
            Self::Milliseconds { .. } | Self::HandlingTime { .. } => typed.trim_end_matches("ms"),
            Self::SoftDropFactor => typed.trim_matches('x'),
            _ => &typed,
        };
        rounded(digits.trim().parse().ok()?)
    }
}

fn rounded(number: f64) -> Option<u64> {
    if (0.0..=u32::MAX.into()).contains(&number) { Some(number.round() as u64) } else { None }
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

    #[test]
    fn a_number_may_have_its_unit() {
        let time = Editor::HandlingTime { step: 1 };
        assert_eq!(time.parse_number("83 ms"), Some(83));
        assert_eq!(time.parse_number("116.7"), Some(117));
        assert_eq!(time.parse_number("7.5F"), Some(125));
        assert_eq!(Editor::SoftDropFactor.parse_number("x41"), Some(41));
        for typed in ["-1", "-1f", "nanf", "f", "ms", "99999999999999999999"] {
            assert_eq!(time.parse_number(typed), None, "{typed}");
        }
    }
}
