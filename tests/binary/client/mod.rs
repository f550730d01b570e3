//! Tests of the terminal client, on a pseudo-terminal.

mod drop_guards;
mod exits;
mod finesse;
mod folders;
mod handling_page;
mod harmful_keys;
mod key_list;
mod keyboard;
mod lengths;
mod lessons;
mod lost_keys;
mod other_engines;
mod own_games;
mod playing;
mod practice;
mod screen;
mod series;
mod settings;
mod silent_engine;
mod snapshots;
mod spectator;
mod stored_games;
mod terminal_modes;
mod true_screens;
mod versus;
mod ways_back;
