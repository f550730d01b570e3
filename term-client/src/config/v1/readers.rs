//! Reads single values for the tables, with messages in the words of the manual.

use serde::de::value::StringDeserializer;
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};

pub fn lower_case<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Ok(String::deserialize(deserializer)?.to_lowercase())
}

pub fn name_in_any_case<'de, D: Deserializer<'de>, T: DeserializeOwned>(deserializer: D) -> Result<T, D::Error> {
    T::deserialize(StringDeserializer::new(lower_case(deserializer)?))
}

pub fn whole_number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    u64::deserialize(deserializer).map_err(|_| D::Error::custom("expected a whole number, without quotes"))
}

/// Gives one message for a wrong type and for a wrong size, so that it always names the range.
pub fn number_between<'de, D: Deserializer<'de>>(least: u64, most: u64, deserializer: D) -> Result<u64, D::Error> {
    match u64::deserialize(deserializer) {
        Ok(number) if (least..=most).contains(&number) => Ok(number),
        _ => Err(D::Error::custom(format!("expected a whole number from {least} to {most}, without quotes"))),
    }
}
