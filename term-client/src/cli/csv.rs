//! The history as rows of comma-separated values.

use minoline_protocol::messages::PastGame;

pub const HEADER: &str = "date,player,opponent,rules,mode,length,title,unofficial,outcome,\
                          score,lines,pieces,time_ms,keys,finesse_faults,attack,max_combo,replay";

pub fn row(game: &PastGame) -> String {
    let optional_text = |value: &Option<String>| value.as_deref().map(text).unwrap_or_default();
    let optional_number = |value: Option<u64>| value.map(|number| number.to_string()).unwrap_or_default();
    let fields = [
        text(&game.date),
        text(&game.player),
        optional_text(&game.opponent),
        text(&game.rules),
        text(&game.mode),
        optional_number(game.length),
        optional_text(&game.title),
        game.unofficial.to_string(),
        optional_text(&game.outcome),
        game.score.to_string(),
        game.lines.to_string(),
        game.pieces.to_string(),
        game.time_ms.to_string(),
        optional_number(game.keys),
        optional_number(game.finesse_faults),
        optional_number(game.attack),
        optional_number(game.max_combo),
        game.replay.as_deref().map(text).unwrap_or_default(),
    ];
    fields.join(",")
}

/// A spreadsheet would run `=1+1` as a formula. An apostrophe before it makes it text.
fn text(value: &str) -> String {
    let is_formula = value.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { quoted(&format!("'{value}")) } else { quoted(value) }
}

/// Some spreadsheets split at a semicolon, a tab or a space too.
fn quoted(value: &str) -> String {
    if value.contains([',', ';', '"', ' ', '\t', '\n', '\r']) {
        format!("\"{}\"", value.replace('"', "\"\""))
    } else {
        value.into()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_stays_one_field_of_text() {
        for (name, field) in [
            ("ann", "ann"),
            ("Åsa", "Åsa"),
            ("=1+1", "'=1+1"),
            ("+ann", "'+ann"),
            ("-ann", "'-ann"),
            ("@ann", "'@ann"),
            ("007", "007"),
            ("_ann", "_ann"),
            ("", ""),
            (" =A1", "\"' =A1\""),
            ("a;=1", "\"a;=1\""),
            ("a,\"b\"", "\"a,\"\"b\"\"\""),
        ] {
            assert_eq!(super::text(name), field);
        }
    }
}
