//! The options that solution-finder reads from the comment of a fumen, such as `4 --patterns *p7 --hold avoid`.
//! Other words, and the options that do not change the answer, mean nothing.

use minoline_protocol::commands::Solve;
use minoline_protocol::text::quoted;

#[derive(Clone, Copy)]
enum Setting {
    Height,
    Patterns,
    Hold,
    Drop,
    Kicks,
}

/// Each setting has a short name and a long one.
const NAMES: [(Setting, &str, &str); 5] = [
    (Setting::Height, "c", "clear-line"),
    (Setting::Patterns, "p", "patterns"),
    (Setting::Hold, "H", "hold"),
    (Setting::Drop, "d", "drop"),
    (Setting::Kicks, "K", "kicks"),
];
/// A long name can be cut to this many letters.
const SHORTEST_ABBREVIATION: usize = 3;

const YES: [&str; 10] = ["use", "yes", "y", "true", "t", "on", "ok", "allow", "enable", "visible"];
const NO: [&str; 9] = ["avoid", "no", "n", "false", "f", "off", "ng", "disable", "hidden"];

/// Changes `solve` as the comment says, but keeps a height that it has. Returns the first option that the
/// solver cannot follow, in quotes.
pub fn apply_finder_options(comment: &str, solve: &mut Solve) -> Option<String> {
    // A quiz that a player cannot be dealt, such as `#Q=[](T)**`, may still be a pattern.
    if comment.trim_start().starts_with("#Q=") {
        solve.queue = Some(comment.into());
        return None;
    }

    let words = split_into_words(comment);
    let leading_number = words.first().and_then(|word| word.parse().ok());
    solve.height = solve.height.or(leading_number);

    let mut patterns = Vec::new();
    let mut unsupported = None;
    for (index, word) in words.iter().enumerate() {
        let Some((setting, attached_value)) = option_in(word) else { continue };
        let Some(value) = attached_value.or(words.get(index + 1).map(String::as_str)) else { continue };

        match (setting, value.to_lowercase().as_str()) {
            (Setting::Height, number) if number.parse::<u64>().is_ok() => {
                solve.height = solve.height.or(number.parse().ok());
            }
            (Setting::Patterns, _) => patterns.push(value),
            (Setting::Hold, answer) if YES.contains(&answer) => solve.no_hold = false,
            (Setting::Hold, answer) if NO.contains(&answer) => solve.no_hold = true,
            (Setting::Drop, "soft" | "softdrop") => solve.no_half_turns = true,
            (Setting::Drop, "180" | "softdrop180") => solve.no_half_turns = false,
            (Setting::Kicks, "srs") => {}
            _ => {
                let option = if attached_value.is_some() { word.clone() } else { format!("{word} {value}") };
                unsupported.get_or_insert(quoted(&option));
            }
        }
    }
    if !patterns.is_empty() {
        solve.queue = Some(patterns.join(";"));
    }
    unsupported
}

/// A word that starts with `'` goes on until the next one.
fn split_into_words(comment: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for part in comment.split_whitespace() {
        match words.last_mut() {
            Some(last) if last.starts_with('\'') && last.matches('\'').count() == 1 => *last += part,
            _ => words.push(part.into()),
        }
    }
    words
}

/// Returns the setting that a word names, with the value if that is in the same word: `--hold=avoid`, `-c4`.
fn option_in(word: &str) -> Option<(Setting, Option<&str>)> {
    let option = word.strip_prefix("--").or(word.strip_prefix('-'))?;
    let (name, value) = match option.split_once('=') {
        Some((name, value)) => (name, Some(value)),
        None => (option, None),
    };

    for (setting, short, long) in NAMES {
        if name == short || (name.len() >= SHORTEST_ABBREVIATION && long.starts_with(name)) {
            return Some((setting, value));
        }
        // With a small letter after it, the short name is the start of another option's.
        if let Some(rest) = option.strip_prefix(short)
            && !rest.starts_with(char::is_lowercase)
        {
            return Some((setting, Some(rest)));
        }
    }
    None
}
