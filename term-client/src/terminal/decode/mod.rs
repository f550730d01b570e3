//! Turns a terminal's bytes into keys and other reports.
//!
//! `sequence` cuts the bytes into sequences, and `report` tells what each means. Keys come in two
//! encodings, `legacy` and `kitty`. The decoder need not know which is on, because they do not clash.
//!
//! Crossterm's reader is not used. It can block on half a sequence, takes a split arrow for Esc,
//! spins after a hang-up, and drops the base key and the answers that are needed here.

mod decoder;
mod kitty;
mod legacy;
mod mouse;
mod paste;
mod report;
mod sequence;

pub use decoder::Decoder;
pub use mouse::{Gesture, MouseEvent};
pub use report::Report;
