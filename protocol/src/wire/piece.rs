//! Pieces, moves and actions.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::IntoDeserializer;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::is_default;

/// Four cells, each `[x, y]`: x right, y up, from the bottom left.
pub type Cells = [[i8; 2]; 4];

/// A piece's letter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Kind {
    #[default]
    I,
    O,
    T,
    J,
    L,
    S,
    Z,
}

impl Kind {
    pub const ALL: [Kind; 7] = [Kind::I, Kind::O, Kind::T, Kind::J, Kind::L, Kind::S, Kind::Z];

    pub fn letter(self) -> u8 {
        b"IOTJLSZ"[self as usize]
    }

    pub fn from_letter(letter: char) -> Option<Kind> {
        Self::ALL.into_iter().find(|kind| char::from(kind.letter()) == letter.to_ascii_uppercase())
    }

    /// The cells around the centre, which is what gives a location its meaning.
    pub fn offsets(self, orientation: Orientation) -> Cells {
        let north = match self {
            Kind::I => [[-1, 0], [0, 0], [1, 0], [2, 0]],
            Kind::O => [[0, 0], [0, 1], [1, 0], [1, 1]],
            Kind::T => [[-1, 0], [0, 0], [0, 1], [1, 0]],
            Kind::J => [[-1, 0], [-1, 1], [0, 0], [1, 0]],
            Kind::L => [[-1, 0], [0, 0], [1, 0], [1, 1]],
            Kind::S => [[-1, 0], [0, 0], [0, 1], [1, 1]],
            Kind::Z => [[-1, 1], [0, 0], [0, 1], [1, 0]],
        };
        north.map(|[x, y]: [i8; 2]| match orientation {
            Orientation::North => [x, y],
            Orientation::East => [y, -x],
            Orientation::South => [-x, -y],
            Orientation::West => [-y, x],
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Orientation {
    #[default]
    North,
    East,
    South,
    West,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Spin {
    #[default]
    None,
    Mini,
    Full,
}

/// A piece by its centre, as in the Tetris Bot Protocol.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Location {
    pub r#type: Kind,
    pub orientation: Orientation,
    pub x: i8,
    pub y: i8,
}

impl Location {
    /// Sorted, so that two locations with the same cells compare equal.
    pub fn cells(&self) -> Cells {
        let offsets = self.r#type.offsets(self.orientation);
        let mut cells = offsets.map(|[x, y]| [self.x.saturating_add(x), self.y.saturating_add(y)]);
        cells.sort_unstable();
        cells
    }
}

/// A move in the Tetris Bot Protocol's form. Other fields are ignored, so an entry of
/// `placements` can be sent back whole.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Move {
    pub location: Location,
    #[serde(default)]
    pub spin: Spin,
    /// Hold even if the piece in play has the same type.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hold: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Left,
    Right,
    SoftDrop,
    HardDrop,
    RotateCw,
    RotateCcw,
    #[serde(rename = "rotate_180")]
    Rotate180,
    Hold,
    Undo,
}

impl Action {
    pub const ALL: [Action; 9] = {
        use Action::*;
        [Left, Right, SoftDrop, HardDrop, RotateCw, RotateCcw, Rotate180, Hold, Undo]
    };

    pub fn name(self) -> &'static str {
        ["left", "right", "soft_drop", "hard_drop", "rotate_cw", "rotate_ccw", "rotate_180", "hold", "undo"]
            [self as usize]
    }
}

/// A list of actions on the wire. Reading one skips the names that it does not know.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Actions(u16);

impl Actions {
    pub fn contains(self, action: Action) -> bool {
        self.0 >> action as u16 & 1 == 1
    }
}

impl FromIterator<Action> for Actions {
    fn from_iter<I: IntoIterator<Item = Action>>(actions: I) -> Self {
        Self(actions.into_iter().fold(0, |bits, action| bits | 1 << action as u16))
    }
}

impl Serialize for Actions {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(Action::ALL.into_iter().filter(|&action| self.contains(action)))
    }
}

impl<'de> Deserialize<'de> for Actions {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let parse = |name: String| -> Result<_, D::Error> { Action::deserialize(name.into_deserializer()) };
        Ok(Vec::deserialize(deserializer)?.into_iter().flat_map(parse).collect())
    }
}

impl JsonSchema for Actions {
    fn schema_name() -> Cow<'static, str> {
        "Actions".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Vec::<Action>::json_schema(generator)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_action_has_its_wire_name() {
        for action in Action::ALL {
            assert_eq!(serde_json::to_value(action).unwrap(), action.name());
        }
    }

    #[test]
    fn a_list_of_actions_skips_unknown_names() {
        let actions: Actions = serde_json::from_str(r#"["hold", "teleport"]"#).unwrap();
        assert_eq!(actions, Actions::from_iter([Action::Hold]));
    }
}
