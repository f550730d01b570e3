//! The main menu.

use minoline_protocol::commands::{Continue, Forfeit, Unfinished};
use minoline_protocol::messages::UnfinishedEntry;
use minoline_protocol::types::{Clock, GameId};

use super::category::Category;
use super::choice::{CHANGE_KEYS, Choice, KeyUse, MOVE_KEYS, adjustable, choice_or_key_list};
use super::coach::{coach_menu, drills_due};
use super::home_items::{ITEMS, Item, change};
use super::keys::keys_menu;
use super::lessons::lessons_menu;
use super::notice::recover;
use super::own_games::OwnGames;
use super::plan::Plan;
use super::practice::plan_for_paste;
use super::scores::{category_of_latest_score, high_scores};
use super::settings::settings_menu;
use super::solo;
use super::versus::versus_menu;
use crate::app::{App, Event};
use crate::draw::page::{MENU_WIDTH, Page, hints};
use crate::draw::text::{capitalized, fit, mode_with_length, wrap};
use crate::error::{Error, Result};
use crate::terminal::key::Key;

const NAME_AND_VERSION: &str = concat!("Minoline ", env!("CARGO_PKG_VERSION"));

/// With more lines than this below the logo, the smallest window has no room for the version.
const MOST_LINES_BELOW_VERSION: usize = 14;
/// A title has this many columns in its row.
const TITLE_WIDTH: i32 = 17;

const HINTS: &[KeyUse] = &[
    ("↑↓", "move"),
    ("Enter", "choose"),
    ("←→", "change"),
    ("?", "keys"),
    ("Paste", "a fumen to practise"),
    ("q", "quit"),
];

const KEYS: &[KeyUse] = &[
    (MOVE_KEYS, "Move"),
    (CHANGE_KEYS, "Change the value in the row"),
    ("Enter", "Choose"),
    ("Backspace", "Give up the game to continue"),
    ("Paste", "Practise from a fumen"),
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
    menu.look_at_files(app)?;
    loop {
        let plan = Plan::from_settings(app);
        let items = menu.items(&plan);
        let row = items.iter().position(|&item| Some(item) == menu.selected).unwrap_or(0);
        let item = items[row];
        menu.draw(app, &plan, &items, item)?;

        let key = match app.next_event(None)? {
            Event::Key(key) => key,
            Event::Paste(text) => {
                menu.practise_from_paste(app, text)?;
                continue;
            }
            _ => continue,
        };
        let Some(choice) = choice_or_key_list(&mut app.ui, &key, KEYS)? else { continue };
        match choice {
            Choice::Move(direction) => menu.selected = Some(items[direction.wrap(row, items.len())]),
            Choice::Change(direction) if item == Item::OwnGames => menu.own_games.choose_another(direction),
            Choice::Change(direction) => {
                change(app, item, &plan, direction);
                if matches!(item, Item::Mode | Item::Length | Item::Rules) {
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
    /// Without one, the first item is selected.
    selected: Option<Item>,
    own_games: OwnGames,
    /// The game that Continue offers.
    unfinished: Option<UnfinishedEntry>,
    /// This says how many drills are due, if any are.
    drills_due: String,
    /// The replays that could not be continued. They are skipped, so that they do not hide the others.
    unusable: Vec<String>,
    /// What the engine could not read when it looked for unfinished games.
    warning: Option<String>,
    /// What was last played or chosen in this run. The high scores open on it.
    last_played: Option<Category>,
}

impl MainMenu {
    /// An item that has nothing to offer is left out.
    fn items(&self, plan: &Plan) -> Vec<Item> {
        let mut items = ITEMS.to_vec();
        items.retain(|item| match item {
            Item::Continue => self.unfinished.is_some(),
            Item::Length => plan.options.length.is_some(),
            Item::OwnGames => !self.own_games.is_empty(),
            _ => true,
        });
        items
    }

    fn open(&mut self, app: &mut App, item: Item, plan: &Plan) -> Result<()> {
        match item {
            Item::Continue => {
                let outcome = self.play_unfinished(app);
                self.come_back_from_game(app, outcome)
            }
            Item::Play | Item::Mode | Item::Length | Item::Rules | Item::Level => {
                self.last_played = Some(plan.category(app.client.hello()));
                let outcome = solo::play_new_games(app, plan);
                self.come_back_from_game(app, outcome)
            }
            Item::OwnGames => {
                let outcome = self.own_games.play(app);
                self.come_back_from_game(app, outcome)?;
                // Whoever writes a game tries it many times over.
                self.selected = Some(Item::OwnGames);
                Ok(())
            }
            Item::Lessons => lessons_menu(app),
            Item::Versus => versus_menu(app),
            Item::Coach => {
                coach_menu(app)?;
                // A replay that was deleted there may have been the game to continue.
                self.look_at_files(app)
            }
            Item::Scores => {
                let outcome = self.show_high_scores(app, plan);
                recover(app, outcome)
            }
            Item::Settings => settings_menu(app),
            Item::Keys => keys_menu(app, &plan.category(app.client.hello()).rules),
            Item::Quit => Ok(()),
        }
    }

    fn practise_from_paste(&mut self, app: &mut App, text: String) -> Result<()> {
        let Some(plan) = plan_for_paste(app, text)? else { return Ok(()) };
        match solo::play_new_games(app, &plan) {
            Err(Error::MainMenu) => self.come_back_from_game(app, Ok(())),
            outcome => self.come_back_from_game(app, outcome),
        }
    }

    fn show_high_scores(&self, app: &mut App, plan: &Plan) -> Result<()> {
        let category = match &self.last_played {
            Some(played) => played.clone(),
            None => category_of_latest_score(app)?.unwrap_or(plan.category(app.client.hello())),
        };
        high_scores(app, &category)
    }

    /// Any game may have changed what there is to continue.
    fn come_back_from_game(&mut self, app: &mut App, outcome: Result<()>) -> Result<()> {
        recover(app, outcome)?;
        self.selected = None;
        self.look_at_files(app)
    }

    /// Finds the user's own games, their drills, and a game to continue.
    fn look_at_files(&mut self, app: &mut App) -> Result<()> {
        self.own_games.refresh(app)?;
        // The engine tells some things only once, and this warning stays on the screen. So it is asked for first.
        let listed = app.call(Unfinished::default())?;
        self.drills_due = drills_due(app)?;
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
            self.last_played = Some(Category::nearest(app.client.hello(), &entry.rules, &entry.mode, entry.length));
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

    fn draw(&self, app: &mut App, plan: &Plan, items: &[Item], selected: Item) -> Result<()> {
        let chosen = plan.category(app.client.hello());
        let help = match selected {
            Item::OwnGames => self.own_games.summary(),
            _ => selected.help(app.client.hello(), &chosen).to_owned(),
        };
        let warning = self.warning.as_ref().or(self.own_games.warning.as_ref());
        app.show(|canvas, theme, _, _| {
            let mut page = Page::new(theme);
            page.logo(canvas.area()).blank();
            let warning_lines = warning.map_or(0, |warning| wrap(warning, canvas.width - 2).len());
            let rows = items.len() + usize::from(!items.contains(&Item::Length));
            if rows + 2 + warning_lines <= MOST_LINES_BELOW_VERSION {
                page.text(NAME_AND_VERSION, theme.muted).blank();
            }
            for &item in items {
                page.item(item.label(), &self.value(item, plan, &chosen), item == selected, MENU_WIDTH);
            }
            page.blank().text(&fit(&help, canvas.width - 2), theme.muted);
            if let Some(warning) = warning {
                page.paragraph(warning, canvas.width - 2, theme.bad);
            }
            // The rows above the length stay where they are when it comes and goes.
            if !items.contains(&Item::Length) && warning.is_none() {
                page.blank();
            }
            page.draw(canvas, &hints(HINTS));
        })
    }

    /// Returns the text at the right end of an item's row.
    fn value(&self, item: Item, plan: &Plan, chosen: &Category) -> String {
        match (item, &self.unfinished) {
            (Item::Continue, Some(entry)) => name_of_unfinished(entry),
            (Item::OwnGames, _) => adjustable(fit(self.own_games.title(), TITLE_WIDTH)),
            (Item::Coach, _) => self.drills_due.clone(),
            (Item::Mode, _) => adjustable(capitalized(&chosen.mode)),
            (Item::Length, _) => adjustable(format!("{} lines", chosen.length.unwrap_or_default())),
            (Item::Rules, _) => adjustable(capitalized(&chosen.rules)),
            (Item::Level, _) => adjustable(plan.options.level.unwrap_or(1)),
            _ => String::new(),
        }
    }
}

fn name_of_unfinished(entry: &UnfinishedEntry) -> String {
    match &entry.title {
        Some(title) => title.clone(),
        None => format!("{}, {}", mode_with_length(&entry.mode, entry.length), entry.rules),
    }
}
