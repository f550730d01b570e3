//! The terminal as the rest of the client sees it: keys and signals come in, and frames go out.
//!
//! On the way in, `decode` turns bytes into `key` events, which wait in `input`. On the way out, the client draws on a
//! `canvas`, `paint` turns the cells that changed into crossterm commands, and `screen` writes them.

pub mod abilities;
pub mod canvas;
mod clipboard;
mod decode;
mod error;
pub mod input;
pub mod key;
mod modes;
mod output;
mod paint;
#[cfg(test)]
mod paint_tests;
mod questions;
mod screen;
pub mod style;
mod tty;

pub use decode::{Gesture, MouseEvent};
pub use error::TerminalError;
pub use input::Input;
pub use screen::{MIN_WIDTH, USUAL_HEIGHT};
pub use tty::{Terminal, require};
