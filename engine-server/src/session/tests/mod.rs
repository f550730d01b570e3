//! The session, driven by lines on a virtual clock. With `PROPTEST_CASES` set high, the properties
//! are the fuzzers for commands, saves and replays.

mod afterstates;
mod congestion;
mod damage;
mod descriptions;
mod faults;
mod held_rooms;
mod lines;
mod long_work;
mod memory;
mod properties;
mod rig;
mod seated_bot;
