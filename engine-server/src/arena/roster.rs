//! Tells the bots of a contest apart, even two versions of one.

use minoline_protocol::text::{MAX_NAME, printable, quoted};
use serde::{Deserialize, Serialize};

/// Each bot has a letter.
pub const MAX_BOTS: usize = 26;
/// A name that gets a number keeps this many characters, so that both fit a player's name.
const MAX_NUMBERED_NAME: usize = MAX_NAME - " #26".len();

/// Who a bot is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Identity {
    pub name: String,
    /// Whether the user chose the name.
    #[serde(default)]
    pub named: bool,
    pub version: String,
    /// Its side on the command line.
    pub command: String,
}

impl Identity {
    /// A bot that the user has named may be started by another command, as on another machine.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let has_same_command = self.command == other.command;
        self.name == other.name && self.version == other.version && (has_same_command || (self.named && other.named))
    }

    pub fn describe(&self) -> String {
        format!("{} of version {}, run as {}", quoted(&self.name), quoted(&self.version), quoted(&self.command))
    }
}

/// Returns the letter of the bot at `index`.
pub fn letter(index: usize) -> char {
    ('A'..='Z').nth(index).unwrap_or('?')
}

/// Returns a name for each bot that no other has. Equal names get their versions, or else numbers.
pub fn distinct_names(bots: &[Identity]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for bot in bots {
        let namesakes: Vec<_> = bots.iter().filter(|other| other.name == bot.name).collect();
        let is_version_its_own = namesakes.iter().filter(|other| other.version == bot.version).count() == 1;

        let mut name = if namesakes.len() == 1 {
            printable(&bot.name, MAX_NAME)
        } else if is_version_its_own {
            printable(format!("{} {}", bot.name, bot.version).trim(), MAX_NAME)
        } else {
            numbered(&bot.name, 1)
        };
        let mut number = 2;
        while names.contains(&name) {
            name = numbered(&bot.name, number);
            number += 1;
        }
        names.push(name);
    }
    names
}

fn numbered(name: &str, number: usize) -> String {
    format!("{} #{number}", printable(name, MAX_NUMBERED_NAME))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(bots: &[(&str, &str)]) -> Vec<String> {
        let identity = |&(name, version): &(&str, &str)| Identity {
            name: name.into(),
            named: false,
            version: version.into(),
            command: String::new(),
        };
        distinct_names(&bots.iter().map(identity).collect::<Vec<_>>())
    }

    #[test]
    fn equal_names_get_their_versions_or_else_numbers() {
        assert_eq!(names(&[("Ann", "1"), ("Bob", "1")]), ["Ann", "Bob"]);
        assert_eq!(names(&[("Ann", "1"), ("Ann", "2"), ("Ann", "1")]), ["Ann #1", "Ann 2", "Ann #2"]);

        let longest = "x".repeat(MAX_NAME);
        let cut = names(&[(&longest, "1"), (&longest, "2")]);
        assert_ne!(cut[0], cut[1]);
        assert!(cut.iter().all(|name| name.len() <= MAX_NAME));
    }
}
