//! Locked cells on the wire: row number to a string of ten letters.

use std::borrow::Cow;
use std::collections::BTreeMap;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::patch::Patchable;
use crate::text::quoted;

pub const WIDTH: usize = 10;
pub const ROWS: usize = 40;
pub const EMPTY: u8 = b'.';
pub const EMPTY_ROW: Row = [EMPTY; WIDTH];

/// `.` for empty, a piece's letter, or `G` for garbage.
pub type Row = [u8; WIDTH];

#[derive(Clone, Debug, PartialEq)]
pub struct Board(pub [Row; ROWS]);

impl Default for Board {
    fn default() -> Self {
        Self([EMPTY_ROW; ROWS])
    }
}

impl Patchable for Board {
    fn serialize_patch<S: Serializer>(&self, old: &Self, serializer: S) -> Result<S::Ok, S::Error> {
        let changed = self.0.iter().enumerate().filter(|&(y, row)| *row != old.0[y]);
        serializer.collect_map(changed.map(|(y, row)| (y, str::from_utf8(row).ok().filter(|_| *row != EMPTY_ROW))))
    }
}

impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.serialize_patch(&Self::default(), serializer)
    }
}

impl<'de> Deserialize<'de> for Board {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut board = Self::default();
        for (number, text) in BTreeMap::<String, Option<String>>::deserialize(deserializer)? {
            let row = number.parse().ok().and_then(|y: usize| board.0.get_mut(y)).ok_or_else(|| {
                D::Error::custom(format!("{} is not a row number from 0 to {}", quoted(&number), ROWS - 1))
            })?;
            if let Some(text) = text {
                *row = parse_row(&text).ok_or_else(|| {
                    D::Error::custom(format!(
                        "row {number} is {}; expected {WIDTH} cells, each `.` or one of IOTJLSZG",
                        quoted(&text)
                    ))
                })?;
            }
        }
        Ok(board)
    }
}

fn parse_row(text: &str) -> Option<Row> {
    let row = Row::try_from(text.as_bytes()).ok()?.map(|cell| cell.to_ascii_uppercase());
    row.iter().all(|cell| b".IOTJLSZG".contains(cell)).then_some(row)
}

impl JsonSchema for Board {
    fn schema_name() -> Cow<'static, str> {
        "Board".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "Locked cells by row number, 0 at the bottom. Empty rows are absent.",
            "type": "object",
            "propertyNames": {"pattern": "^[1-3]?[0-9]$"},
            "additionalProperties": {"type": "string", "pattern": "^[.IOTJLSZG]{10}$"},
        })
    }
}
