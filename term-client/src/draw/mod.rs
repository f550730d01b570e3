//! State to canvas. Nothing here reads a key or sends a command.

pub mod effects;
pub mod game;
pub mod logo;
pub mod page;
mod panels;
pub mod tables;
pub mod text;
pub mod theme;
mod well;
