//! Runs the Handling page. The keys belong either to its menu or to its field, and Tab moves them.

use super::layout::{Picture, draw_page};
use super::rows::ROWS;
use super::trial::Trial;
use crate::app::App;
use crate::draw::page::Hint;
use crate::engine;
use crate::error::Result;
use crate::screens::choice::Choice;
use crate::screens::setting_list::SettingList;
use crate::terminal::key::Key;

/// The trial game has an engine of its own, so that no spectator sees it and no paused game can be touched by it.
pub fn handling_page(app: &mut App) -> Result<()> {
    let private_client = engine::open_private(&mut app.ui)?;
    let usual_client = std::mem::replace(&mut app.client, private_client);
    // The bot of a paused match would take the trial game's messages for those of its own game.
    let bot = app.bot.take();

    let outcome = run(app);

    app.client = usual_client;
    app.bot = bot;
    outcome
}

fn run(app: &mut App) -> Result<()> {
    let mut list = SettingList::new(ROWS);
    let mut trial = Trial::start(app)?;
    loop {
        draw(app, &list, &trial)?;

        if trial.has_keys() {
            trial.handle_next_event(app)?;
        } else {
            match list.handle_next_event(app)? {
                Some(Choice::Back) => return Ok(()),
                Some(Choice::Other(Key::Tab)) => trial.take_keys(app),
                _ => {}
            }
        }
    }
}

fn draw(app: &mut App, list: &SettingList, trial: &Trial) -> Result<()> {
    let picture = Picture {
        list,
        state: trial.shown_state(app),
        field_has_keys: trial.has_keys(),
        reports_releases: app.ui.terminal.reports_releases(),
        hints: if trial.has_keys() { trial.hints(app) } else { menu_hints(list) },
    };
    app.show(|canvas, theme, config, _| draw_page(canvas, theme, config, &picture))
}

fn menu_hints(list: &SettingList) -> Vec<Hint> {
    let mut hints = list.hints();
    if !list.is_typing() {
        hints.insert(0, Hint { key: "Tab".into(), meaning: "try it" });
    }
    hints
}
