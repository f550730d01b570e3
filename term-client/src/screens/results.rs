//! A finished game: the verdict, the breakdown, and its place among the high scores.

use std::time::{Duration, Instant};

use minoline_protocol::messages::Score;
use minoline_protocol::types::{GameId, State};

use super::choice::{Choice, choose};
use super::notice::from_menu;
use super::play::Leave;
use super::{replay, scores};
use crate::app::App;
use crate::config::keys::{Control, Keymap};
use crate::draw::game::draw_field;
use crate::draw::page::{Hint, Page, hints, put_hints};
use crate::draw::tables;
use crate::draw::text::{time, time_gap, verdict};
use crate::error::{Error, Result};
use crate::terminal::MIN_HEIGHT;
use crate::terminal::canvas::Rect;
use crate::terminal::key::{Key, KeyEvent, Motion};
use crate::terminal::style::Style;

const WITH_FIELD_WIDTH: i32 = 80;

/// What a player can ask for when a game is over.
pub enum Next {
    Leave(Leave),
    Replay,
}

pub fn next_hints(again: &'static str, has_replay: bool) -> Vec<Hint> {
    let all = hints(&[("Enter", again), ("v", "replay"), ("q", "quit"), ("Esc", "menu")]);
    all.into_iter().filter(|(key, _)| has_replay || key != "v").collect()
}

/// For a moment after the game has `ended`, its keys do nothing, since they are still being pressed.
pub fn next(app: &App, key: &KeyEvent, rules: &str, ended: Instant) -> Result<Option<Next>> {
    let control = Keymap::new(app.ui.settings(), rules).control(key).filter(|_| key.motion == Motion::Press);
    if matches!(control, Some(Control::Game(_))) && ended.elapsed() < Duration::from_millis(700) {
        return Ok(None);
    }
    Ok(match (control, choose(key, &mut 0, 1)?) {
        (Some(Control::Restart), _) | (_, Some(Choice::Enter)) => Some(Next::Leave(Leave::Restart)),
        (Some(Control::Quit), _) => return Err(Error::Quit),
        (_, Some(Choice::Back)) => Some(Next::Leave(Leave::Menu)),
        (_, Some(Choice::Other(Key::Char('v')))) => Some(Next::Replay),
        _ => None,
    })
}

pub fn results(app: &mut App, game: GameId) -> Result<Leave> {
    let Some(state) = app.client.state(game).cloned() else { return Ok(Leave::Menu) };
    let (scores, warning) = scores::fetch(&mut app.client, &state.rules, &state.mode)?;
    let warning = state.warning.clone().or(warning);
    let is_race = app
        .client
        .hello()
        .mode_details
        .iter()
        .any(|mode| mode.name == state.mode && mode.ranks_by.as_deref() == Some("time_ms"));
    let ended = Instant::now();
    loop {
        app.show(|canvas, theme, config, _| {
            let mut area = canvas.area().centred(canvas.width.min(WITH_FIELD_WIDTH), MIN_HEIGHT);
            put_hints(canvas, theme, area.bottom() - 1, &next_hints("again", state.replay.is_some()));
            area.height -= 1;
            if area.width == WITH_FIELD_WIDTH {
                let field = draw_field(canvas, area.x, area.y, &state, theme, &config.settings.display);
                area = Rect { x: field.right(), width: area.right() - field.right(), ..area };
            }
            let mut page = Page::new(theme);
            headline(&mut page, &state, is_race);
            breakdown(&mut page, &state);
            if let Some(warning) = &warning {
                page.paragraph(warning, area.width - 2, theme.bad);
            }
            let rows = (area.height as usize).saturating_sub(page.lines.len() + 2).min(5);
            neighbours(&mut page, &scores, state.rank, rows, area.width - 2);
            page.draw_in(canvas, area);
        })?;
        match app.next_key()?.map_or(Ok(None), |key| next(app, &key, &state.rules, ended))? {
            Some(Next::Leave(leave)) => return Ok(leave),
            Some(Next::Replay) => {
                state.replay.iter().try_for_each(|name| from_menu(app, |app| replay::stored(app, name)))?
            }
            None => {}
        }
    }
}

fn headline(page: &mut Page, state: &State, is_race: bool) {
    let (theme, won) = (page.theme, state.won == Some(true));
    if won {
        page.confetti().blank();
    }
    page.text(verdict(state), if won { theme.good } else { theme.bad });
    let result = match is_race {
        true if won => time(state.time_ms, 3),
        true => "Did not finish".into(),
        false => format!("{} points", state.score),
    };
    page.text(&result, Style::BOLD);
    let (comparison, is_best) = match &state.best {
        Some(best) if is_race && won => (
            format!("{} ({})", time(best.time_ms, 3), time_gap(state.time_ms, best.time_ms)),
            state.time_ms < best.time_ms,
        ),
        Some(best) if is_race => (time(best.time_ms, 3), false),
        Some(best) => (best.score.to_string(), state.score > best.score),
        None => (String::new(), state.rank.is_some() && state.score > 0),
    };
    match (is_best, comparison.is_empty()) {
        (true, true) => page.text("New personal best!", theme.good),
        (true, false) => page.text(&format!("New best! Was {comparison}"), theme.good),
        (false, true) => page,
        (false, false) => page.text(&format!("Personal best {comparison}"), theme.muted),
    }
    .blank();
}

fn breakdown(page: &mut Page, state: &State) {
    let stats = &state.stats;
    let [lines, level, pieces, faults] =
        [state.lines, state.level, state.pieces, stats.finesse_faults].map(|count| count.to_string());
    let left = [
        ("Time", time(state.time_ms, 3)),
        ("Lines", lines),
        ("Level", level),
        ("Pieces", pieces),
        ("Pieces/s", format!("{:.2}", stats.pieces_per_second)),
        ("Keys/piece", format!("{:.2}", stats.keys_per_piece)),
        ("Finesse faults", faults),
        ("Score", state.score.to_string()),
    ];
    let right = [
        ("Singles", stats.singles),
        ("Doubles", stats.doubles),
        ("Triples", stats.triples),
        ("Quads", stats.quads),
        ("T-spins", stats.t_spins),
        ("Back-to-back", stats.back_to_backs),
        ("Best combo", stats.max_combo),
        ("Perfect", stats.perfect_clears),
    ];
    let muted = page.theme.muted;
    let pair = |label: &str, value: String, columns: usize| {
        [(label.into(), muted), (format!("{value:>0$}", columns - label.len()), Style::PLAIN)]
    };
    for ((label, value), (right_label, count)) in left.into_iter().zip(right) {
        page.line([pair(label, value, 18), pair(&format!("   {right_label}"), count.to_string(), 19)].concat());
    }
    page.blank();
}

/// `rows` of the list, around the new entry.
fn neighbours(page: &mut Page, scores: &[Score], rank: Option<u64>, rows: usize, columns: i32) {
    let first = (rank.unwrap_or(0) as usize).saturating_sub(rows.div_ceil(2)).min(scores.len().saturating_sub(rows));
    let (header, lines) = tables::scores(scores.iter().skip(first).take(rows), columns);
    if !lines.is_empty() {
        page.text(&header, page.theme.muted);
    }
    for (line, place) in lines.iter().zip(first as u64 + 1..) {
        page.text(line, if Some(place) == rank { page.theme.accent.reversed() } else { Style::PLAIN });
    }
}
