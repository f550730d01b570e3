//! Tests of the terminal client, on a pseudo-terminal.

mod exits;
mod keyboard;
mod playing;
mod screen;
mod settings;
mod spectator;
mod stored_games;
mod versus;
