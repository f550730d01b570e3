//! What stands beside the well: hold and the counts on the `left`, the queue and the rates on the `right`.

pub mod left;
mod panel;
pub mod right;

pub use panel::{Panel, Side, roomy_width};
