//! The main menu.

use minoline_protocol::commands::{Continue, Forfeit, Unfinished};
use minoline_protocol::messages::{Hello, UnfinishedEntry};
use minoline_protocol::types::{Clock, GameId};

use super::choice::{CHANGE_KEYS, Choice, Direction, KeyUse, MOVE_KEYS, adjustable, choice_or_key_list};
use super::keys::keys_menu;
use super::notice::recover;
use super::plan::{Category, Plan, nearest_level};
use super::scores::{category_of_latest_score, high_scores};
use super::settings::settings_menu;
use super::solo;
use super::versus::versus_menu;
use crate::app::App;
use crate::draw::page::{MENU_WIDTH, Page, hints};
use crate::draw::text::capitalized;
use crate::error::{Error, Result};
use crate::terminal::key::Key;

const NAME_AND_VERSION: &str = concat!("Minoline ", env!("CARGO_PKG_VERSION"));

const KEYS: &[KeyUse] = &[
    (MOVE_KEYS, "Move"),
    (CHANGE_KEYS, "Change mode, rules or level"),
    ("Enter", "Choose"),
    ("Backspace", "Give up the game to continue"),
];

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

const ITEMS: [Item; 10] = [
    Item::Continue,
    Item::Play,
    Item::Mode,
    Item::Rules,
    Item::Level,
    Item::Versus,
    Item::Scores,
    Item::Settings,
    Item::Keys,
    Item::Quit,
];

/// Shows the main menu until the user quits.
pub fn home(app: &mut App) -> Result<()> {
    run(app, MainMenu::default())
}

/// Shows the main menu after games by `played`.
pub fn home_after(app: &mut App, played: &Plan) -> Result<()> {
    run(app, MainMenu { last_played: Some(played.category(app.client.hello())), ..MainMenu::default() })
}

fn run(app: &mut App, mut menu: MainMenu) -> Result<()> {
    menu.find_unfinished(app)?;
    loop {
        let plan = Plan::from_settings(app);
        menu.draw(app, &plan)?;

        let Some(key) = app.next_key()? else { continue };
        let Some(choice) = choice_or_key_list(&mut app.ui, &key, KEYS)? else { continue };
        let item = menu.selected_item();
        match choice {
            Choice::Move(direction) => menu.selected = direction.wrap(menu.selected, menu.items().len()),
            Choice::Change(direction) => {
                change(app, item, &plan, direction);
                if matches!(item, Item::Mode | Item::Rules) {
                    menu.last_played = Some(Plan::from_settings(app).category(app.client.hello()));
                }
            }
            Choice::Enter if item == Item::Quit => return Ok(()),
            Choice::Enter => match menu.open(app, item, &plan) {
                Err(Error::MainMenu) => menu.come_back_from_game(app, Ok(()))?,
                outcome => outcome?,
            },
            Choice::Other(Key::Backspace | Key::Delete)
                if item == Item::Continue && app.ui.confirm(&key, "give it up") =>
            {
                let outcome = menu.give_up_unfinished(app);
                menu.come_back_from_game(app, outcome)?;
            }
            _ => {}
        }
    }
}

#[derive(Default)]
struct MainMenu {
    selected: usize,
    /// The game that Continue offers.
    unfinished: Option<UnfinishedEntry>,
    /// The replays that could not be continued. They are skipped, so that they do not hide the others.
    unusable: Vec<String>,
    /// What the engine could not read when it looked for unfinished games.
    warning: Option<String>,
    /// What was last played or chosen in this run. The high scores open on it.
    last_played: Option<Category>,
}

impl MainMenu {
    /// Continue is the first item, and is there only if there is a game to continue.
    fn items(&self) -> &'static [Item] {
        if self.unfinished.is_some() { &ITEMS } else { &ITEMS[1..] }
    }

    fn selected_item(&self) -> Item {
        self.items()[self.selected]
    }

    fn open(&mut self, app: &mut App, item: Item, plan: &Plan) -> Result<()> {
        match item {
            Item::Continue => {
                let outcome = self.play_unfinished(app);
                self.come_back_from_game(app, outcome)
            }
            Item::Play | Item::Mode | Item::Rules | Item::Level => {
                self.last_played = Some(plan.category(app.client.hello()));
                let outcome = solo::play_new_games(app, plan);
                self.come_back_from_game(app, outcome)
            }
            Item::Versus => versus_menu(app),
            Item::Scores => {
                let outcome = self.show_high_scores(app, plan);
                recover(app, outcome)
            }
            Item::Settings => settings_menu(app),
            Item::Keys => keys_menu(app, &plan.category(app.client.hello()).rules),
            Item::Quit => Ok(()),
        }
    }

    fn show_high_scores(&self, app: &mut App, plan: &Plan) -> Result<()> {
        let category = match &self.last_played {
            Some(played) => played.clone(),
            None => category_of_latest_score(app)?.unwrap_or(plan.category(app.client.hello())),
        };
        high_scores(app, &category.rules, &category.mode)
    }

    /// Any game may have changed what there is to continue.
    fn come_back_from_game(&mut self, app: &mut App, outcome: Result<()>) -> Result<()> {
        recover(app, outcome)?;
        self.selected = 0;
        self.find_unfinished(app)
    }

    fn find_unfinished(&mut self, app: &mut App) -> Result<()> {
        let listed = app.call(Unfinished::default())?;
        self.warning = listed.warning;
        self.unfinished = listed.replays.into_iter().find(|entry| self.can_offer(app, entry));
        Ok(())
    }

    /// A game on a manual clock is a script's. On a shared engine, a game under another name is someone else's.
    fn can_offer(&self, app: &App, entry: &UnfinishedEntry) -> bool {
        let is_own = !app.remote.is_given() || entry.player == app.ui.settings().name;
        entry.clock == Clock::Realtime && is_own && !self.unusable.contains(&entry.replay)
    }

    fn play_unfinished(&mut self, app: &mut App) -> Result<()> {
        if let Some(entry) = &self.unfinished {
            self.last_played = Some(Category { rules: entry.rules.clone(), mode: entry.mode.clone() });
        }
        match self.load_unfinished(app)? {
            Some(game) => solo::resume(app, game),
            None => Ok(()),
        }
    }

    fn give_up_unfinished(&mut self, app: &mut App) -> Result<()> {
        if let Some(game) = self.load_unfinished(app)? {
            app.client.send(Some(game), Forfeit::default());
            app.close(game);
        }
        Ok(())
    }

    fn load_unfinished(&mut self, app: &mut App) -> Result<Option<GameId>> {
        let Some(entry) = &self.unfinished else { return Ok(None) };
        match app.call(Continue::new(&entry.replay)) {
            Ok(started) => Ok(Some(app.keep_ticket(started))),
            Err(error) => {
                self.unusable.push(entry.replay.clone());
                Err(error)
            }
        }
    }

    fn draw(&self, app: &mut App, plan: &Plan) -> Result<()> {
        let chosen = plan.category(app.client.hello());
        let help = self.selected_item().help(app.client.hello(), &chosen).to_owned();
        app.show(|canvas, theme, _, _| {
            let mut page = Page::new(theme);
            page.logo(canvas.area()).blank();
            page.text(NAME_AND_VERSION, theme.muted).blank();
            for (row, &item) in self.items().iter().enumerate() {
                page.item(item.label(), &self.value(item, plan, &chosen), row == self.selected, MENU_WIDTH);
            }
            page.blank().text(&help, theme.muted);
            if let Some(warning) = &self.warning {
                page.paragraph(warning, canvas.width - 2, theme.bad);
            }
            page.draw(
                canvas,
                &hints(&[("↑↓", "move"), ("Enter", "choose"), ("←→", "change"), ("?", "keys"), ("q", "quit")]),
            );
        })
    }

    /// Returns the text at the right end of an item's row.
    fn value(&self, item: Item, plan: &Plan, chosen: &Category) -> String {
        match (item, &self.unfinished) {
            (Item::Continue, Some(entry)) => format!("{}, {}", entry.mode, entry.rules),
            (Item::Mode, _) => adjustable(capitalized(&chosen.mode)),
            (Item::Rules, _) => adjustable(capitalized(&chosen.rules)),
            (Item::Level, _) => adjustable(plan.options.level.unwrap_or(1)),
            _ => String::new(),
        }
    }
}

impl Item {
    fn label(self) -> &'static str {
        match self {
            Self::Continue => "Continue",
            Self::Play => "Play",
            Self::Mode => "  Mode",
            Self::Rules => "  Rules",
            Self::Level => "  Level",
            Self::Versus => "Versus",
            Self::Scores => "High scores",
            Self::Settings => "Settings",
            Self::Keys => "Keys",
            Self::Quit => "Quit",
        }
    }

    /// Returns the line below the menu. The engine describes its own modes and rule sets.
    fn help<'a>(self, hello: &'a Hello, chosen: &Category) -> &'a str {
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
            Self::Level => "The level to start at",
            Self::Versus => "A match against a bot or a friend",
            Self::Scores => "The best games, and their replays",
            Self::Settings => "Name, handling and looks",
            Self::Keys => "See and change the keys",
            Self::Quit => "",
        }
    }
}

/// Changes the value of an item, and saves it.
fn change(app: &mut App, item: Item, plan: &Plan, direction: Direction) {
    let hello = app.client.hello();
    let chosen = plan.category(hello);
    let config = &mut app.ui.config;
    match item {
        Item::Mode => {
            let mode = direction.cycle(&hello.modes, |mode| *mode == chosen.mode);
            config.set("game.mode", mode);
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
