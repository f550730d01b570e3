//! `minoline config`: checks config.toml and prints the settings in force.

use super::output::{note, say};
use crate::config::Config;
use crate::engine::{self, Listen, Remote};
use crate::error::Result;
use crate::paths;

pub fn run() -> Result<()> {
    let mut config = Config::load(paths::config_file()?);
    // Only an engine knows which rule sets and modes there are.
    config.check_names(engine::open(&Remote::default(), Listen::No)?.hello());
    let config = config.into_result()?;

    note(&format!("the settings come from {}", config.path().display()));
    say(config.to_toml().trim_end())
}
