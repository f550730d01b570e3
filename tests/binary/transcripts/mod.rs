//! Long conversations with the real binary, whose answers are snapshots. A change to any answer shows here, and
//! if it is meant, `UPDATE_SNAPSHOTS=1 cargo test snapshots` writes the new ones.

mod coverage;
mod file;
mod play;
