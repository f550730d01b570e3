//! Locked cells on the wire: row number to a string of ten letters.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::delta::close;
use super::patch::{Patchable, fields, read_whole};
use super::write_json;
use crate::text::quoted;

pub const WIDTH: usize = 10;
pub const ROWS: usize = 40;
pub const EMPTY: u8 = b'.';
pub const EMPTY_ROW: Row = [EMPTY; WIDTH];

/// `.` for empty, a piece's letter, or `G` for garbage.
pub type Row = [u8; WIDTH];

#[derive(Clone, Debug)]
pub struct Board(pub [Row; ROWS]);

/// As one run of bytes, since every delta compares two.
impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_flattened() == other.0.as_flattened()
    }
}

impl Default for Board {
    fn default() -> Self {
        Self([EMPTY_ROW; ROWS])
    }
}

impl Patchable for Board {
    fn write_patch(&self, old: &Self, out: &mut Vec<u8>) {
        out.push(b'{');
        for (y, row) in self.0.iter().enumerate().filter(|&(y, row)| *row != old.0[y]) {
            out.push(b'"');
            write_json(out, &y);
            if *row == EMPTY_ROW {
                out.extend_from_slice(b"\":null,");
            } else {
                out.extend_from_slice(b"\":\"");
                out.extend_from_slice(row);
                out.extend_from_slice(b"\",");
            }
        }
        close(out, b'}');
    }

    fn apply(&mut self, patch: &Value) -> serde_json::Result<()> {
        let fault = |cause| serde_json::Error::custom(cause);
        for (number, text) in fields(patch)? {
            let row = (number.parse().ok().and_then(|y: usize| self.0.get_mut(y)))
                .ok_or_else(|| fault(format!("{} is not a row number from 0 to {}", quoted(number), ROWS - 1)))?;
            let new = if text.is_null() { Some(EMPTY_ROW) } else { text.as_str().and_then(parse_row) };
            *row = new.ok_or_else(|| {
                let found = quoted(text.as_str().unwrap_or(&text.to_string()));
                fault(format!("row {number} is {found}; expected {WIDTH} cells, each `.` or one of IOTJLSZG"))
            })?;
        }
        Ok(())
    }
}

fn text_of(row: &Row) -> Option<&str> {
    Some(row).filter(|&row| *row != EMPTY_ROW).and_then(|row| str::from_utf8(row).ok())
}

impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().enumerate().filter_map(|(y, row)| Some((y, text_of(row)?))))
    }
}

impl<'de> Deserialize<'de> for Board {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read_whole(deserializer)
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
