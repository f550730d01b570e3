//! The menu that chooses the opponent for a match.

use minoline_engine::arena::{Level, MAX_LEVEL};

use super::bot::against_bot;
use super::friend::{against_friend, meet_at};
use super::start::DEFAULT_RULES;
use crate::app::App;
use crate::draw::page::{MENU_WIDTH, Page, hints};
use crate::error::Result;
use crate::screens::choice::{Choice, adjustable, next_choice};
use crate::screens::notice::recover;

#[derive(Clone, Copy, PartialEq)]
enum Item {
    Bot,
    Friend,
}

pub fn versus_menu(app: &mut App) -> Result<()> {
    let mut selected = Item::Bot;
    loop {
        draw(app, selected)?;

        let Some(choice) = next_choice(app)? else { continue };
        match choice {
            Choice::Back => return Ok(()),
            Choice::Move(_) => selected = if selected == Item::Bot { Item::Friend } else { Item::Bot },
            Choice::Change(direction) if selected == Item::Bot => {
                let level = direction.step(app.ui.settings().game.bot_level).clamp(1, MAX_LEVEL);
                app.ui.config.set("game.bot_level", Some(level));
            }
            Choice::Enter => {
                let outcome = play_match(app, selected);
                recover(app, outcome)?;
            }
            _ => {}
        }
    }
}

fn play_match(app: &mut App, item: Item) -> Result<()> {
    let level = app.ui.settings().game.bot_level;
    let rules = app.ui.settings().game.rules.clone();
    match item {
        Item::Bot => against_bot(app, DEFAULT_RULES, None, level),
        Item::Friend if app.remote.is_given() => against_friend(app, &rules),
        Item::Friend => meet_at(app, None, &rules),
    }
}

fn draw(app: &mut App, selected: Item) -> Result<()> {
    app.show(|canvas, theme, config, _| {
        let level = config.settings().game.bot_level;
        let help = match selected {
            Item::Bot => format!("It places {} pieces a second", Level::numbered(level).pieces_per_second),
            Item::Friend => "They join with one command".into(),
        };

        let mut page = Page::titled(theme, "VERSUS");
        page.item("Play the bot", &adjustable(format!("level {level}")), selected == Item::Bot, MENU_WIDTH);
        page.item("Play a friend", &config.settings().game.rules, selected == Item::Friend, MENU_WIDTH);
        page.blank().text(&help, theme.muted);
        page.draw(canvas, &hints(&[("←→", "level"), ("Enter", "play"), ("↑↓", "move"), ("Esc", "back")]));
    })
}
