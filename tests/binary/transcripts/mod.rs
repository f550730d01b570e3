//! Holds the binary to what a release answered. `tests/recorder/transcript.py` describes the files.

mod compare;
mod corrections;
mod coverage;
mod file;
mod play;
