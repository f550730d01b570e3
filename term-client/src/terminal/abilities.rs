//! What the terminal can show, as far as the environment tells.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Depth {
    /// As a setting: whatever is detected.
    #[default]
    Auto,
    TrueColor,
    #[serde(rename = "256")]
    Indexed,
    #[serde(rename = "16")]
    Ansi,
    None,
}

#[derive(Clone, Copy)]
pub struct Abilities {
    pub depth: Depth,
    pub has_unicode: bool,
    pub is_light: bool,
    /// Whether it can be asked for its background colour without showing the question.
    pub takes_questions: bool,
}

impl Abilities {
    pub fn detect() -> Self {
        Self::from_environment(|name| std::env::var(name).unwrap_or_default())
    }

    fn from_environment(variable: impl Fn(&str) -> String) -> Self {
        let term = variable("TERM");
        let is_plain =
            term == "dumb" || term.strip_prefix("vt").is_some_and(|model| model.starts_with(char::is_numeric));
        let known_true_color = ["direct", "kitty", "alacritty", "foot", "wezterm", "ghostty"];
        let depth = if is_plain || !variable("NO_COLOR").is_empty() {
            Depth::None
        } else if matches!(&*variable("COLORTERM"), "truecolor" | "24bit")
            || known_true_color.iter().any(|name| term.contains(name))
        {
            Depth::TrueColor
        } else if term.contains("256") {
            Depth::Indexed
        } else {
            Depth::Ansi
        };
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"].map(&variable).into_iter().find(|value| !value.is_empty());
        Self {
            depth,
            has_unicode: !is_plain
                && locale.is_some_and(|locale| locale.to_lowercase().replace('-', "").contains("utf8")),
            is_light: matches!(variable("COLORFGBG").rsplit(';').next(), Some("7" | "15")),
            takes_questions: matches!(depth, Depth::TrueColor | Depth::Indexed),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_environment_gives_depth_and_character_set() {
        for (environment, depth, has_unicode) in [
            ("TERM=xterm-256color COLORTERM=truecolor LANG=C.UTF-8", Depth::TrueColor, true),
            ("TERM=tmux-256color LANG=de_DE.utf8", Depth::Indexed, true),
            ("TERM=linux LANG=C.UTF-8 LC_ALL=C", Depth::Ansi, false),
            ("TERM=xterm-kitty NO_COLOR=1 LANG=C.UTF-8", Depth::None, true),
            ("TERM=vt100 COLORTERM=truecolor LANG=C.UTF-8", Depth::None, false),
            ("TERM=vte-256color", Depth::Indexed, false),
        ] {
            let variable = |name: &str| {
                environment.split(' ').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('=')).unwrap_or("").into()
            };
            let found = Abilities::from_environment(variable);
            assert_eq!((found.depth, found.has_unicode), (depth, has_unicode), "{environment}");
        }
    }
}
