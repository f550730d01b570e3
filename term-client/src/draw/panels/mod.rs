//! What stands on the two sides of a well.

mod card;
mod figures;
mod keys;
pub mod left;
mod panel;
pub mod right;

pub use panel::{Panel, Side, roomy_width, widest_width};
