//! The Handling page: the `rows` of its settings, and beside them a `trial` game to feel them in.

mod layout;
mod page;
mod rows;
mod trial;

pub use page::handling_page;
