//! Fumen, the text in which players share positions, such as `v115@vhAAgH`.
//!
//! After the version come digits of base 64. Each page has its field as the difference from the last, then one
//! number for its piece and its flags, and then its comment if that has changed. Version 110 has a lower field.

mod action;
mod comment;
mod decode;
mod digits;
mod encode;
mod error;
mod field;
mod find;
mod quiz;
#[cfg(test)]
mod tests;

pub use decode::decode;
pub use encode::encode;
pub use error::{FumenError, MAX_TEXT_BYTES};
pub use field::{ROWS, WIDTH};
pub use find::is_foreign;
pub use quiz::{quiz_after, text_beside_quiz};
