//! The main menu.

use minoline_protocol::commands::{self, Forfeit, Unfinished};
use minoline_protocol::messages::UnfinishedEntry;
use minoline_protocol::types::Clock;

use super::choice::{Choice, adjustable, cycled};
use super::notice::from_menu;
use super::solo::{self, Plan};
use super::{keys, scores, settings, versus};
use crate::app::App;
use crate::draw::page::{MENU_WIDTH, Page, hints};
use crate::draw::text::capitalized;
use crate::error::Result;
use crate::terminal::key::Key;

#[derive(Clone, Copy, PartialEq)]
enum Item {
    Continue,
    Play,
    Mode,
    Rules,
    Level,
    Versus,
    Scores,
    Settings,
    Keys,
    Quit,
}

use Item::*;
const ITEMS: [Item; 10] = [Continue, Play, Mode, Rules, Level, Versus, Scores, Settings, Keys, Quit];

pub fn home(app: &mut App) -> Result<()> {
    let (mut unfinished, mut selected, mut unusable) = (find_unfinished(app, &[])?, 0, Vec::new());
    loop {
        let items = &ITEMS[usize::from(unfinished.is_none())..];
        let plan = Plan::chosen(app);
        let rows: Vec<_> = items.iter().map(|&item| describe(item, app, &plan, unfinished.as_ref())).collect();
        app.show(|canvas, theme, _, _| {
            let mut page = Page::new(theme);
            page.logo(canvas.width).blank().text(concat!("Minoline ", env!("CARGO_PKG_VERSION")), theme.muted).blank();
            for (at, (label, value, _)) in rows.iter().enumerate() {
                page.item(label, value, at == selected, MENU_WIDTH);
            }
            page.blank().text(&rows[selected].2, theme.muted);
            page.draw(canvas, &hints(&[("↑↓", "move"), ("Enter", "choose"), ("←→", "change"), ("q", "quit")]));
        })?;

        let Some(choice) = app.next_choice(&mut selected, items.len())? else { continue };
        match (items[selected], choice) {
            (item, Choice::Change(step)) => change(app, item, &plan, step),
            (Quit, Choice::Enter) => return Ok(()),
            (Scores, Choice::Enter) => from_menu(app, |app| scores::scores(app, &plan.rules, &plan.mode))?,
            (Settings, Choice::Enter) => settings::settings(app)?,
            (Keys, Choice::Enter) => keys::keys(app, &plan.rules)?,
            (Versus, Choice::Enter) => versus::menu(app)?,
            (item, Choice::Enter) | (item @ Continue, Choice::Other(Key::Backspace | Key::Delete)) => {
                from_menu(app, |app| match unfinished.filter(|_| item == Continue) {
                    Some(entry) => take_up(app, entry.replay, choice != Choice::Enter, &mut unusable),
                    None => solo::new_game(app, &plan),
                })?;
                (unfinished, selected) = (find_unfinished(app, &unusable)?, 0);
            }
            _ => {}
        }
    }
}

/// Continues a game, or only gives it up. One that cannot be opened must not hide the others.
fn take_up(app: &mut App, replay: String, gives_up: bool, unusable: &mut Vec<String>) -> Result<()> {
    let started = app.client.call(commands::Continue::new(&replay)).inspect_err(|_| unusable.push(replay))?;
    let game = app.adopt(started);
    if !gives_up {
        return solo::resume(app, game);
    }
    app.client.send(Some(game), Forfeit::default());
    app.close(game);
    Ok(())
}

/// On someone else's engine, only a game under the player's own name.
fn find_unfinished(app: &mut App, unusable: &[String]) -> Result<Option<UnfinishedEntry>> {
    let replays = app.client.call(Unfinished::default())?.replays;
    let is_own = |entry: &UnfinishedEntry| !app.remote.is_given() || entry.player == app.ui.settings().name;
    Ok(replays
        .into_iter()
        .find(|entry| entry.clock == Clock::Realtime && is_own(entry) && !unusable.contains(&entry.replay)))
}

/// The label, the value and a line of help.
fn describe(
    item: Item,
    app: &App,
    plan: &Plan,
    unfinished: Option<&UnfinishedEntry>,
) -> (&'static str, String, String) {
    let hello = app.client.hello();
    let mode = hello.mode_details.iter().find(|mode| mode.name == plan.mode).map_or("", |mode| &mode.summary);
    let rules = hello.rule_details.iter().find(|rules| rules.name == plan.rules).map_or("", |rules| &rules.summary);
    let (label, value, help) = match item {
        Continue => (
            "Continue",
            unfinished.map(|game| format!("{}, {}", game.mode, game.rules)),
            "Backspace gives this game up",
        ),
        Play => ("Play", None, mode),
        Mode => ("  Mode", Some(adjustable(capitalized(&plan.mode))), mode),
        Rules => ("  Rules", Some(adjustable(capitalized(&plan.rules))), rules),
        Level => ("  Level", Some(adjustable(plan.level.unwrap_or(1))), "The level to start at"),
        Versus => ("Versus", None, "A match against a bot or a friend"),
        Scores => ("High scores", None, "The best games, and their replays"),
        Settings => ("Settings", None, "Name, handling and looks"),
        Keys => ("Keys", None, "See and change the keys"),
        Quit => ("Quit", None, ""),
    };
    (label, value.unwrap_or_default(), help.into())
}

fn change(app: &mut App, item: Item, plan: &Plan, step: i64) {
    let (hello, config) = (app.client.hello(), &mut app.ui.config);
    match item {
        Mode => config.set("game.mode", cycled(&hello.modes, step, |mode| *mode == plan.mode)),
        Rules => {
            config.set("game.rules", cycled(&hello.rules, step, |rules| *rules == plan.rules));
            config.set("game.level", None::<u64>);
        }
        Level => config.set(
            "game.level",
            solo::level_for(hello, &plan.rules, plan.level.map(|level| level.saturating_add_signed(step))),
        ),
        _ => {}
    }
}
