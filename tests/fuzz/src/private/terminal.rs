//! The client's key decoder.

#[path = "../../../../term-client/src/terminal/decode/mod.rs"]
pub mod decode;
#[path = "../../../../term-client/src/terminal/key.rs"]
pub mod key;
