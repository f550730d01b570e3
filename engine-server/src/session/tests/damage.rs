//! One change to a line of JSON: an awkward value in place of a leaf, or any byte.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::Value;

#[derive(Clone, Debug)]
pub enum Damage {
    None,
    Value(Index, Value),
    Byte(Index, u8),
}

pub fn damage(weight_of_none: u32) -> impl Strategy<Value = Damage> {
    let edges = "0 1 -1 2 9 15 19 39 40 127 -128 255 65535 1e12 3e15 0.5 9007199254740991 18446744073709551615";
    let shapes =
        r#"-9223372036854775808 null true false "" "I" "west" "classic" "versus" "GGGGGGGGGG" "\u001b[2J" [] {}"#;
    let values: Vec<Value> = edges.split(' ').chain(shapes.split(' ')).map(|text| text.parse().unwrap()).collect();
    prop_oneof![
        weight_of_none => Just(Damage::None),
        4 => (any::<Index>(), select(values)).prop_map(|(at, value)| Damage::Value(at, value)),
        1 => (any::<Index>(), any::<u8>()).prop_map(|(at, byte)| Damage::Byte(at, byte)),
    ]
}

fn leaves(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Object(fields) => fields.values_mut().flat_map(leaves).collect(),
        Value::Array(items) => items.iter_mut().flat_map(leaves).collect(),
        leaf => vec![leaf],
    }
}

impl Damage {
    pub fn apply(&self, line: &str) -> Vec<u8> {
        let mut bytes = line.as_bytes().to_vec();
        match self {
            Self::None => {}
            Self::Byte(at, byte) => *at.get_mut(&mut bytes) = *byte,
            Self::Value(at, new) => {
                let mut json = serde_json::from_str(line).unwrap();
                **at.get_mut(&mut leaves(&mut json)) = new.clone();
                bytes = json.to_string().into();
            }
        }
        bytes
    }
}
