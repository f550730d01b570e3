//! The rows of the main menu: their names, their help, and the values that they change.

use minoline_protocol::messages::Hello;

use super::category::{Category, lengths_of, modes_of};
use super::choice::Direction;
use super::plan::{Plan, nearest_level};
use crate::app::App;

#[derive(Clone, Copy, PartialEq)]
pub enum Item {
    Continue,
    Play,
    Mode,
    Length,
    Rules,
    Level,
    OwnGames,
    Lessons,
    Versus,
    Coach,
    Scores,
    Settings,
    Keys,
    Quit,
}

pub const ITEMS: &[Item] = &[
    Item::Continue,
    Item::Play,
    Item::Mode,
    Item::Length,
    Item::Rules,
    Item::Level,
    Item::OwnGames,
    Item::Lessons,
    Item::Versus,
    Item::Coach,
    Item::Scores,
    Item::Settings,
    Item::Keys,
    Item::Quit,
];

impl Item {
    pub fn label(self) -> &'static str {
        match self {
            Self::Continue => "Continue",
            Self::Play => "Play",
            Self::Mode => "  Mode",
            Self::Length => "  Length",
            Self::Rules => "  Rules",
            Self::Level => "  Level",
            Self::OwnGames => "Your games",
            Self::Lessons => "Lessons",
            Self::Versus => "Versus",
            Self::Coach => "Coach",
            Self::Scores => "High scores",
            Self::Settings => "Settings",
            Self::Keys => "Keys",
            Self::Quit => "Quit",
        }
    }

    /// Returns the line below the menu. The engine describes its own modes and rule sets.
    pub fn help<'a>(self, hello: &'a Hello, chosen: &Category) -> &'a str {
        match self {
            Self::Continue => "Backspace gives this game up",
            Self::Play | Self::Mode => {
                let details = hello.mode_details.iter().find(|details| details.name == chosen.mode);
                details.map_or("", |details| &details.summary)
            }
            Self::Rules => {
                let details = hello.rule_details.iter().find(|details| details.name == chosen.rules);
                details.map_or("", |details| &details.summary)
            }
            Self::Length => "Each length has its own high scores",
            Self::Level => "The level to start at",
            Self::Lessons => "Puzzles, and drills for openers",
            Self::Versus => "A match against a bot or a friend",
            Self::Coach => "Reviews, drills, progress and replays",
            Self::Scores => "The best games, and their replays",
            Self::Settings => "Name, handling and looks",
            Self::Keys => "See and change the keys",
            Self::OwnGames | Self::Quit => "",
        }
    }
}

/// Changes the value of an item, and saves it.
pub fn change(app: &mut App, item: Item, plan: &Plan, direction: Direction) {
    let hello = app.client.hello();
    let chosen = plan.category(hello);
    let config = &mut app.ui.config;
    match item {
        Item::Mode => {
            let modes = modes_of(hello, &chosen.rules);
            let mode = direction.cycle(&modes, |mode| mode.name == chosen.mode);
            config.set("game.mode", mode.map(|mode| &mode.name));
        }
        Item::Length => {
            let length = direction.cycle(lengths_of(hello, &chosen.mode), |&length| Some(length) == chosen.length);
            config.set("game.length", length);
        }
        Item::Rules => {
            let rules = direction.cycle(&hello.rules, |rules| *rules == chosen.rules);
            config.set("game.rules", rules);
            // The level was chosen for the old rule set.
            config.set("game.level", None::<u64>);
        }
        Item::Level => {
            let wanted = direction.step(plan.options.level.unwrap_or(0));
            config.set("game.level", nearest_level(hello, &chosen.rules, wanted));
        }
        _ => {}
    }
}
