//! Checks the flags that only an engine can judge, before the terminal is taken over.

use minoline_protocol::messages::Hello;
use minoline_protocol::text::quoted;

use crate::error::{Error, Result};
use crate::screens::category::{can_play, lengths_of, mode_details};

pub fn check_rules(hello: &Hello, rules: &str) -> Result<()> {
    check_name("rules", rules, &hello.rules)
}

pub fn check_rules_for_match(hello: &Hello, rules: &str) -> Result<()> {
    check_rules(hello, rules)?;
    let able = hello.rule_details.iter().filter(|details| !details.solo_only);
    let able: Vec<&str> = able.map(|details| details.name.as_str()).collect();
    if able.contains(&rules) {
        return Ok(());
    }
    Err(Error::RulesCannotPlay { rules: rules.into(), mode: "versus".into(), able: able.join("` or `") })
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

pub fn check_length(hello: &Hello, mode: &str, length: u64) -> Result<()> {
    let lengths: Vec<String> = lengths_of(hello, mode).iter().map(u64::to_string).collect();
    if lengths.is_empty() {
        return Err(Error::NoLengths(mode.into()));
    }
    check_name("length", &length.to_string(), &lengths)
}

pub fn check_rules_for_mode(hello: &Hello, rules: &str, mode: &str) -> Result<()> {
    let Some(details) = mode_details(hello, mode) else { return Ok(()) };
    if can_play(rules, details) {
        return Ok(());
    }
    let mut able = hello.rules.clone();
    able.retain(|rules| can_play(rules, details));
    Err(Error::RulesCannotPlay { rules: rules.into(), mode: mode.into(), able: able.join("` or `") })
}

pub fn check_level(hello: &Hello, rules: &str, level: u64) -> Result<()> {
    let Some(details) = hello.rule_details.iter().find(|details| details.name == rules) else { return Ok(()) };
    if (details.min_level..=details.max_level).contains(&level) {
        return Ok(());
    }
    Err(Error::NoSuchLevel { level, lowest: details.min_level, highest: details.max_level })
}
