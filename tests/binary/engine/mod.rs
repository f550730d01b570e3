//! Tests of the protocol's commands, as a script sends them.

mod bot_matches;
mod continuing;
mod dealing;
mod descriptions;
mod drawing;
mod finesse;
mod game_files;
mod games;
mod lessons;
mod match_copies;
mod match_terms;
mod matches;
mod modes;
mod options;
mod placements;
mod positions;
mod pruning;
mod records;
mod replays;
mod saves;
mod scores;
mod series;
mod solving;
mod stdio;
mod storage;
