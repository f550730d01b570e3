//! A summary of past games in words and figures.

use minoline_protocol::messages::Summary;

use super::text::{counted, mode_with_length, time};

/// Returns a name such as `sprint 40, modern`.
pub fn name_of(summary: &Summary) -> String {
    let game = summary.title.clone().unwrap_or_else(|| mode_with_length(&summary.mode, summary.length));
    let remark = if summary.unofficial { ", unofficial" } else { "" };
    format!("{game}, {}{remark}", summary.rules)
}

/// Returns what the results are.
pub fn name_of_measure(summary: &Summary) -> &'static str {
    match summary.measure.as_str() {
        "time_ms" | "survival_ms" => "Time",
        "max_combo" => "Combo",
        "attack_per_minute" => "Attack a minute",
        "score" => "Score",
        _ => "Result",
    }
}

/// Returns a result or an average of them, or a dash if there is none.
pub fn result(summary: &Summary, value: Option<f64>) -> String {
    match value {
        None => "-".into(),
        Some(ms) if summary.measure.ends_with("_ms") => time(ms as u64, 3),
        Some(small) if small < 100.0 && small.fract() != 0.0 => format!("{small:.1}"),
        Some(value) => format!("{value:.0}"),
    }
}

/// Returns the rows of a small table: a label, the present figure, and the best that it has been.
pub fn figures(summary: &Summary) -> [(&'static str, String, String); 3] {
    let single = |value: Option<u64>| result(summary, value.map(|value| value as f64));
    [
        ("One game", single(summary.last), single(summary.best)),
        ("Average of 5", result(summary, summary.ao5), result(summary, summary.best_ao5)),
        ("Average of 12", result(summary, summary.ao12), result(summary, summary.best_ao12)),
    ]
}

/// Returns words such as `12 attempts, 9 finished, 14:05 played`.
pub fn totals(summary: &Summary) -> String {
    let outcomes = match summary.wins {
        Some(wins) => format!("{wins} won"),
        None => format!("{} finished", summary.finished),
    };
    format!("{}, {outcomes}, {} played", counted(summary.attempts, "attempt"), time(summary.time_ms, 0))
}
