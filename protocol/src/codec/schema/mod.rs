//! The JSON Schema of the protocol. It is derived from the types, and then told what they cannot say.

mod combinations;
mod commands;
mod descriptions;
mod document;
mod edit;
mod messages;
mod patch;

pub use document::schema;
