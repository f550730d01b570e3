//! Puts states, menus and lists on a canvas. Nothing here reads a key, sends a command or knows a rule.
//!
//! `game` draws games where `layout` puts them. Each is a `well` between two `panels`, drawn from a `scene`.
//! The well is made of `squares`, which `effects` light and `tiles` draw. A `comparison` has two wells.
//! Every other screen is a `page` of centred lines, perhaps with a `chart`. All take their `colors` from the theme.

mod banner;
mod caption;
pub mod chart;
pub mod colors;
pub mod comparison;
mod effects;
pub mod field_area;
mod font;
pub mod game;
pub mod grid;
pub mod key_list;
pub mod large_text;
mod layout;
mod logo;
pub mod page;
mod panels;
mod scene;
mod squares;
mod still_frame;
pub mod summaries;
pub mod swatches;
pub mod tables;
#[cfg(test)]
mod tests;
pub mod text;
mod tiles;
mod walls;
mod well;
