//! The high scores of each rule set and mode.

use minoline_protocol::commands;
use minoline_protocol::messages::{Hello, Scores};

use super::choice::{CHANGE_KEYS, Choice, Direction, KeyUse, MOVE_KEYS, adjustable, next_choice};
use super::plan::Category;
use super::solo::view_stored_replay;
use crate::app::App;
use crate::draw::page::{Page, hints};
use crate::draw::tables;
use crate::draw::text::capitalized;
use crate::error::Result;
use crate::terminal::key::Key;
use crate::terminal::style::Style;

const ROWS_PER_PAGE: usize = 12;
const WARNING_ROWS: usize = 4;

const KEYS: &[KeyUse] = &[
    (MOVE_KEYS, "Move"),
    (CHANGE_KEYS, "Change the mode"),
    ("Tab", "Change the rules"),
    ("Enter", "View the replay"),
    ("Esc", "Back"),
];

/// Shows the high scores, starting with those of `rules` and `mode`.
pub fn high_scores(app: &mut App, rules: &str, mode: &str) -> Result<()> {
    let all_rules = app.client.hello().rules.clone();
    let modes = ranked_modes(app.client.hello());
    let mode = match modes.first() {
        Some(first) if !modes.iter().any(|ranked| ranked == mode) => first,
        _ => mode,
    };

    let mut list = ScoreList::fetch(app, rules, mode)?;
    loop {
        list.draw(app)?;

        let Some(choice) = next_choice(app, KEYS)? else { continue };
        match choice {
            Choice::Back => return Ok(()),
            Choice::Move(direction) => list.selected = direction.wrap(list.selected, list.reply.scores.len()),
            Choice::Enter => {
                if let Some(name) = list.selected_replay() {
                    view_stored_replay(app, name)?;
                }
            }
            Choice::Change(direction) => {
                let mode = direction.cycle(&modes, |mode| *mode == list.mode).unwrap_or(&list.mode);
                list = ScoreList::fetch(app, &list.rules, mode)?;
            }
            Choice::Other(Key::Tab) => {
                let rules = Direction::Next.cycle(&all_rules, |rules| *rules == list.rules).unwrap_or(&list.rules);
                list = ScoreList::fetch(app, rules, &list.mode)?;
            }
            Choice::Other(_) => {}
        }
    }
}

/// Returns where the player's latest score is listed, if they have one.
pub fn category_of_latest_score(app: &mut App) -> Result<Option<Category>> {
    let all_scores = app.call(commands::Scores::default())?.scores;
    let own_scores = all_scores.into_iter().filter(|score| score.player == app.ui.settings().name);
    // The engine's dates sort as text does.
    let latest = own_scores.max_by(|one, other| one.date.cmp(&other.date));
    Ok(latest.map(|score| Category { rules: score.rules, mode: score.mode }))
}

/// Returns the names of the modes that have high scores.
fn ranked_modes(hello: &Hello) -> Vec<String> {
    let ranked = hello.mode_details.iter().filter(|mode| mode.ranks_by.is_some());
    ranked.map(|mode| mode.name.clone()).collect()
}

/// The scores of one rule set and mode.
struct ScoreList {
    rules: String,
    mode: String,
    reply: Scores,
    selected: usize,
}

impl ScoreList {
    fn fetch(app: &mut App, rules: &str, mode: &str) -> Result<Self> {
        let reply = app.caller().high_scores(rules, mode)?;
        Ok(Self { rules: rules.into(), mode: mode.into(), reply, selected: 0 })
    }

    fn selected_replay(&self) -> Option<&str> {
        self.reply.scores.get(self.selected)?.replay.as_deref()
    }

    fn draw(&self, app: &mut App) -> Result<()> {
        let scores = &self.reply.scores;
        let heading = format!("{}   {}", adjustable(capitalized(&self.mode)), capitalized(&self.rules));
        let selected_on_page = self.selected % ROWS_PER_PAGE;
        let page_start = self.selected - selected_on_page;

        app.show(|canvas, theme, _, _| {
            let columns = canvas.width - 2;
            let table = tables::scores(scores.iter().skip(page_start).take(ROWS_PER_PAGE), columns);
            let mut page = Page::titled(theme, "HIGH SCORES");
            page.text(&heading, Style::BOLD).blank().text(&table.header, theme.muted);

            // The table always takes a full page of rows, so that the heading stays where it is.
            let table_end = page.height() + ROWS_PER_PAGE;
            for (row, line) in table.rows.iter().enumerate() {
                page.text(line, if row == selected_on_page { theme.accent.reversed() } else { Style::PLAIN });
            }
            if scores.is_empty() {
                page.blank().text("No scores yet", theme.muted);
            }
            page.set_height(table_end);

            page.footnote(self.reply.warning.as_deref().unwrap_or_default(), columns, WARNING_ROWS, theme.bad);
            page.draw(
                canvas,
                &hints(&[("←→", "mode"), ("Tab", "rules"), ("Enter", "replay"), ("?", "keys"), ("Esc", "back")]),
            );
        })
    }
}
