//! Black-box tests of the real binary, through pipes, sockets and a pseudo-terminal.

mod bots;
mod daemon;
mod fixtures;
mod manual;
mod matches;
mod placements;
mod player;
mod replays;
mod scores;
mod spectator;
mod stdio;
mod support;
mod terminals;
mod transcripts;
