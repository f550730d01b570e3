//! Tests of the terminal client, on a pseudo-terminal.

mod exits;
mod folders;
mod keyboard;
mod other_engines;
mod playing;
mod screen;
mod settings;
mod silent_engine;
mod spectator;
mod stored_games;
mod versus;
