//! How a rule set would like to be drawn.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::diff::{Diff, Replaced, diffed_by_field};
use super::piece::Kind;
use super::serde_helpers::present;

diffed_by_field! {
    /// How a rule set would like to be drawn. A frontend is free to ignore it.
    pub struct Look, patched by LookPatch {
        /// Whether cells are plain, with no edges.
        pub flat: bool,
        /// The present level's colours for I, O, T, J, L, S and Z.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub colors: Option<[Rgb; 7]>,
    }
}

impl Look {
    /// The colour of a kind of piece, if the rule set has its own.
    pub fn color_of(&self, kind: Kind) -> Option<Rgb> {
        self.colors.map(|colors| colors[kind as usize])
    }
}

/// A colour. In JSON it is `#rrggbb`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Rgb {
    pub red: u8,
    pub green: u8,
    pub blue: u8,
}

impl Rgb {
    /// The colour that is written `0xrrggbb`.
    pub const fn from_hex(hex: u32) -> Self {
        let [_, red, green, blue] = hex.to_be_bytes();
        Self { red, green, blue }
    }
}

impl Replaced for [Rgb; 7] {}

impl Serialize for Rgb {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("#{:02x}{:02x}{:02x}", self.red, self.green, self.blue))
    }
}

impl<'de> Deserialize<'de> for Rgb {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        if let Some(digits) = text.strip_prefix('#')
            && digits.len() == 6
            && let Ok(hex) = u32::from_str_radix(digits, 16)
        {
            return Ok(Self::from_hex(hex));
        }
        Err(D::Error::custom("expected a colour as `#rrggbb`"))
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Rgb {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Rgb".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"description": "A colour.", "type": "string", "pattern": "^#[0-9a-f]{6}$"})
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_colour_is_six_hexadecimal_digits() {
        let color = Rgb { red: 0, green: 0xa8, blue: 0x0f };
        assert_eq!(json!(color), "#00a80f");
        assert_eq!(Rgb::deserialize(json!("#00a80f")).unwrap(), color);
        for text in ["", "00a80f", "#00a80", "#00a80g", "#00a80f0"] {
            assert!(Rgb::deserialize(json!(text)).is_err(), "{text}");
        }
    }
}
