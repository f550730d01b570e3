//! Numbers and words as they are shown.

use std::borrow::Cow;

use minoline_protocol::types::State;

use crate::terminal::canvas::{char_width, width};

pub fn capitalized(word: &str) -> String {
    let mut chars = word.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}

/// As `1:05`, with `decimals` digits of the second.
pub fn time(ms: u64, decimals: usize) -> String {
    let (minutes, seconds) = (ms / 60_000, ms / 1000 % 60);
    let whole = match minutes {
        ..60 => format!("{minutes}:{seconds:02}"),
        _ => format!("{}:{:02}:{seconds:02}", minutes / 60, minutes % 60),
    };
    if decimals == 0 { whole } else { format!("{whole}.{}", &format!("{:03}", ms % 1000)[..decimals]) }
}

/// How far `ms` is from `reference`, in seconds with a sign.
pub fn time_gap(ms: u64, reference: u64) -> String {
    let gap = ms.abs_diff(reference);
    format!("{}{}.{:03}", if ms <= reference { '-' } else { '+' }, gap / 1000, gap % 1000)
}

/// Cut to `columns`, with a mark where something is missing.
pub fn fit(text: &str, columns: i32) -> Cow<'_, str> {
    if width(text) <= columns {
        return text.into();
    }
    let mut used = 0;
    let kept = text.chars().take_while(|&c| {
        used += char_width(c);
        used < columns
    });
    kept.chain(['…']).collect()
}

/// As `fit`, for a message that ends in its cause. Its middle goes instead, where a path stands.
pub fn fit_cause(message: &str, columns: i32) -> String {
    let cause = message.rfind(": ").map_or("", |at| &message[at..]);
    let cause = if width(message) > columns && width(cause) < columns - 27 { cause } else { "" };
    format!("{}{cause}", fit(&message[..message.len() - cause.len()], columns - width(cause)))
}

/// Cut or filled to exactly `columns`.
pub fn pad(text: &str, columns: i32) -> String {
    let text = fit(text, columns);
    format!("{text}{}", " ".repeat((columns - width(&text)).max(0) as usize))
}

/// Lines of at most `columns`, broken between words where that is possible.
pub fn wrap(text: &str, columns: i32) -> Vec<String> {
    let (mut lines, mut line) = (Vec::new(), String::new());
    for word in text.split_whitespace() {
        if !line.is_empty() && width(&line) + 1 + width(word) > columns {
            lines.push(std::mem::take(&mut line));
        }
        line.extend((!line.is_empty()).then_some(' '));
        for c in word.chars() {
            if width(&line) + char_width(c) > columns {
                lines.push(std::mem::take(&mut line));
            }
            line.push(c);
        }
    }
    lines.extend((!line.is_empty()).then_some(line));
    lines
}

/// How a finished game is announced.
pub fn verdict(state: &State) -> &'static str {
    match (state.outcome.as_deref(), state.won == Some(true), state.r#match.is_some()) {
        (Some("time_up"), ..) => "TIME!",
        (Some("piece_limit"), _, true) => "DRAW",
        (Some("forfeit"), _, true) => "FORFEIT",
        (_, true, true) => "WINNER",
        (_, true, false) => "YOU WIN!",
        (_, false, _) => "GAME OVER",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_cut_and_never_rounded_up() {
        assert_eq!([time(59_999, 0), time(65_099, 1), time(3_600_007, 3)], ["0:59", "1:05.0", "1:00:00.007"]);
    }

    #[test]
    fn text_is_measured_in_columns() {
        assert_eq!(pad("日本語です", 6), "日本… ");
        assert_eq!(wrap("a bb /long/path c", 5), ["a bb", "/long", "/path", "c"]);
    }
}
