//! Puts states, menus and lists on a canvas. Nothing here reads a key, sends a command or knows a rule.
//!
//! `game` lays games out. Each is a `well` between two `panels`, drawn from a `scene`.
//! Every other screen is a `page` of centred lines. All take their colours from the `theme`.

mod countdown;
mod effects;
pub mod game;
mod grid;
mod logo;
pub mod page;
mod palette;
mod panels;
mod scene;
pub mod tables;
pub mod text;
pub mod theme;
mod well;
