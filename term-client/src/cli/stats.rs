//! `minoline stats`: prints an engine's sums of the history, or the history itself.

use minoline_protocol::client::Client;
use minoline_protocol::codec::PAGE_SIZES;
use minoline_protocol::commands::{History, Stats};
use minoline_protocol::messages::{ChartPoint, Envelope, Message, PastGame, Summary};
use serde_json::json;

use super::coach_flags::StatsFlags;
use super::csv;
use super::output::{note, say};
use crate::draw::chart::{Scale, sparkline};
use crate::draw::summaries::{figures, name_of, name_of_measure, result, totals};
use crate::engine::{self, Listen};
use crate::error::Result;
use crate::terminal::abilities::Abilities;

/// A chart fits a line of 80 columns with its label and its range.
const CHART_POINTS: u64 = 40;

pub fn run(flags: &StatsFlags) -> Result<()> {
    let mut client = engine::open(&flags.remote.to_remote(), Listen::No)?;
    if flags.csv {
        return print_games(&mut client, flags, Some(csv::HEADER), csv::row);
    }
    if flags.games {
        return print_games(&mut client, flags, None, |game| json!(game).to_string());
    }

    let mut query = Stats::default();
    query.rules = flags.rules.clone();
    query.mode = flags.mode.clone();
    query.player = flags.player.clone();
    query.source = flags.source;
    query.points = (!flags.json).then_some(CHART_POINTS);
    let stats = client.call(query)?;

    if let Some(warning) = &stats.warning {
        note(warning);
    }
    if flags.json {
        say(&json!(Envelope::reply(Message::Stats(stats), None)).to_string())
    } else if stats.summaries.is_empty() {
        say("No games yet.")
    } else {
        say(&stats.summaries.iter().map(as_text).collect::<Vec<_>>().join("\n\n"))
    }
}

fn print_games(
    client: &mut Client,
    flags: &StatsFlags,
    header: Option<&str>,
    line_of: fn(&PastGame) -> String,
) -> Result<()> {
    let mut query = History::default();
    query.rules = flags.rules.clone();
    query.mode = flags.mode.clone();
    query.player = flags.player.clone();
    query.source = flags.source;
    query.page_size = Some(*PAGE_SIZES.end());

    let mut lines = Vec::from_iter(header.map(String::from));
    loop {
        let page = client.call(query.clone())?;
        if let Some(warning) = &page.warning {
            note(warning);
        }
        lines.extend(page.games.iter().map(line_of));
        if !lines.is_empty() {
            say(&lines.join("\n"))?;
            lines.clear();
        }
        let Some(next) = page.next else { return Ok(()) };
        query.cursor = next;
    }
}

fn as_text(summary: &Summary) -> String {
    let mut lines = vec![format!("{}: {}", summary.player, name_of(summary)), totals(summary)];
    lines.push(format!("{:15} {:>11} {:>11}", "", "Now", "Best"));
    for (label, now, best) in figures(summary) {
        lines.push(format!("{label:15} {now:>11} {best:>11}"));
    }
    lines.extend(chart(summary, name_of_measure(summary), |point| point.result, |value| result(summary, Some(value))));
    lines.extend(chart(summary, "Pieces a second", |point| point.pieces_per_second, |value| format!("{value:.2}")));
    lines.extend(chart(summary, "Good finesse", |point| point.finesse_percent, |value| format!("{value:.0}%")));
    lines.join("\n")
}

/// Returns None if no game has the value.
fn chart(
    summary: &Summary,
    title: &str,
    value_of: fn(&ChartPoint) -> Option<f64>,
    label: impl Fn(f64) -> String,
) -> Option<String> {
    let values: Vec<Option<f64>> = summary.points.iter().map(value_of).collect();
    let scale = Scale::of(&values)?;
    let line = sparkline(&values, scale, Abilities::detect().has_unicode);
    Some(format!("{title:15} {line}  {} to {}", label(scale.lowest), label(scale.highest)))
}
