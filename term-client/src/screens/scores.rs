//! The high scores of each rule set and mode.

use minoline_protocol::client::Client;
use minoline_protocol::commands::Scores;
use minoline_protocol::messages::Score;

use super::choice::{Choice, adjustable, cycled};
use super::notice::from_menu;
use super::replay;
use crate::app::App;
use crate::draw::page::{Page, hints};
use crate::draw::tables;
use crate::draw::text::capitalized;
use crate::error::Result;
use crate::terminal::key::Key;
use crate::terminal::style::Style;

const ROWS: usize = 12;

/// A list, and the engine's warning if it has one.
pub fn fetch(client: &mut Client, rules: &str, mode: &str) -> Result<(Vec<Score>, Option<String>)> {
    let mut query = Scores::default();
    query.rules = Some(rules.into());
    query.mode = Some(mode.into());
    let reply = client.call(query)?;
    Ok((reply.scores, reply.warning))
}

pub fn scores(app: &mut App, rules: &str, mode: &str) -> Result<()> {
    let hello = app.client.hello().clone();
    let modes: Vec<&str> =
        hello.mode_details.iter().filter(|mode| mode.ranks_by.is_some()).map(|mode| &*mode.name).collect();
    let (mut rules, mut mode) = (rules, cycled(&modes, 0, |known| *known == mode).map_or(mode, |known| known));
    loop {
        let (scores, warning) = fetch(&mut app.client, rules, mode)?;
        let mut selected = 0;
        loop {
            let title = format!("{}   {}", adjustable(capitalized(mode)), capitalized(rules));
            draw(app, &title, &scores, selected, warning.as_deref())?;
            match app.next_choice(&mut selected, scores.len())? {
                Some(Choice::Back) => return Ok(()),
                Some(Choice::Enter) => {
                    let name = scores.get(selected).and_then(|score| score.replay.as_ref());
                    name.into_iter().try_for_each(|name| from_menu(app, |app| replay::stored(app, name)))?;
                }
                Some(Choice::Change(step)) => {
                    break mode = cycled(&modes, step, |known| *known == mode).map_or(mode, |next| next);
                }
                Some(Choice::Other(Key::Tab)) => {
                    break rules = cycled(&hello.rules, 1, |known| known == rules).map_or(rules, |next| next);
                }
                _ => {}
            }
        }
    }
}

fn draw(app: &mut App, title: &str, scores: &[Score], selected: usize, warning: Option<&str>) -> Result<()> {
    app.show(|canvas, theme, _, _| {
        let mut page = Page::titled(theme, "HIGH SCORES");
        let first = selected / ROWS * ROWS;
        let (header, lines) = tables::scores(scores.iter().skip(first).take(ROWS), canvas.width - 2);
        page.text(title, Style::BOLD).blank().text(&header, theme.muted);
        let end = page.lines.len() + ROWS;
        for (line, at) in lines.iter().zip(first..) {
            page.text(line, if at == selected { theme.accent.reversed() } else { Style::PLAIN });
        }
        if scores.is_empty() {
            page.blank().text("No scores yet", theme.muted);
        }
        page.lines.resize(end, Vec::new());
        page.footnote(warning.unwrap_or_default(), canvas.width - 2, 4, theme.bad);
        page.draw(canvas, &hints(&[("←→", "mode"), ("Tab", "rules"), ("Enter", "replay"), ("Esc", "back")]));
    })
}
