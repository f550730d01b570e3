//! Checks the flags that only an engine can judge, before the terminal is taken over.

use minoline_protocol::messages::Hello;
use minoline_protocol::text::quoted;

use crate::error::{Error, Result};

pub fn check_rules(hello: &Hello, rules: &str) -> Result<()> {
    check_name("rules", rules, &hello.rules)
}

pub fn check_mode(hello: &Hello, mode: &str) -> Result<()> {
    check_name("mode", mode, &hello.modes)
}

fn check_name(flag: &'static str, name: &str, known: &[String]) -> Result<()> {
    if known.iter().any(|known| known == name) {
        return Ok(());
    }
    Err(Error::UnknownName { flag, name: quoted(name).to_string(), known: known.join(", ") })
}

pub fn check_level(hello: &Hello, rules: &str, level: u64) -> Result<()> {
    let Some(details) = hello.rule_details.iter().find(|details| details.name == rules) else { return Ok(()) };
    if (details.min_level..=details.max_level).contains(&level) {
        return Ok(());
    }
    Err(Error::NoSuchLevel { level, lowest: details.min_level, highest: details.max_level })
}
