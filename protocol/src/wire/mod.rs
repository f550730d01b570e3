//! Everything that crosses the wire. The doc comments here become the schema's descriptions.

mod board;
mod command;
mod delta;
mod event;
mod fields;
mod json;
mod message;
mod patch;
mod piece;
mod request;
mod schema;
mod state;
mod strict;
pub mod tbp;

pub use board::*;
pub use command::*;
pub use delta::Delta;
pub use event::*;
pub use fields::*;
pub use message::*;
pub use patch::{Patchable, Update};
pub use piece::*;
pub use request::*;
pub use schema::schema;
pub use state::*;

/// The name of a rule set, a mode or an outcome. A string, so that a reader survives new ones.
pub type Name = std::borrow::Cow<'static, str>;

/// The largest whole number that every JSON reader keeps exact.
pub const MAX_EXACT: u64 = (1 << 53) - 1;

/// The format version that a replay's first line carries.
pub const REPLAY_VERSION: u64 = 1;

/// The size of the longest replay that an engine reads: about fifteen hours of fast play.
pub const MAX_REPLAY_BYTES: usize = 64 << 20;

/// Appends `message` to `out` as one line.
pub fn write_line(out: &mut Vec<u8>, message: &impl serde::Serialize) {
    write_json(out, message);
    out.push(b'\n');
}

fn write_json(out: &mut Vec<u8>, value: &(impl serde::Serialize + ?Sized)) {
    serde_json::to_writer(out, value).expect("wire types have string keys");
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
