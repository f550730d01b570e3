//! The games in the user's folder, as one row of the main menu offers them.

use minoline_protocol::commands::Catalog;
use minoline_protocol::messages::CatalogEntry;

use super::choice::Direction;
use super::notice::notice;
use super::plan::Plan;
use super::solo;
use crate::app::App;
use crate::error::Result;

#[derive(Default)]
pub struct OwnGames {
    games: Vec<CatalogEntry>,
    chosen: usize,
    /// Why the list may lack a file.
    pub warning: Option<String>,
}

impl OwnGames {
    /// Has the folder read again. The choice stays on its file, if that is still there.
    pub fn refresh(&mut self, app: &mut App) -> Result<()> {
        let catalog = app.call(Catalog::default())?;
        let name = self.chosen_name();
        self.chosen = catalog.games.iter().position(|game| Some(&game.name) == name.as_ref()).unwrap_or(0);
        self.games = catalog.games;
        self.warning = catalog.warning;
        Ok(())
    }

    fn chosen_name(&self) -> Option<String> {
        self.games.get(self.chosen).map(|game| game.name.clone())
    }

    pub fn is_empty(&self) -> bool {
        self.games.is_empty()
    }

    pub fn choose_another(&mut self, direction: Direction) {
        self.chosen = direction.wrap(self.chosen, self.games.len());
    }

    /// A game without a title goes by the name of its file.
    pub fn title(&self) -> &str {
        let Some(game) = self.games.get(self.chosen) else { return "" };
        let title = game.options.as_ref().and_then(|options| options.title.as_ref());
        title.filter(|title| !title.is_empty()).unwrap_or(&game.name)
    }

    /// Returns one line about the chosen game.
    pub fn summary(&self) -> String {
        let Some(game) = self.games.get(self.chosen) else { return String::new() };
        let Some(options) = &game.options else { return "This file has a mistake; Enter shows it".into() };
        match &options.note {
            Some(note) => note.replace('\n', " "),
            None => format!("From {}.toml in your games folder", game.name),
        }
    }

    /// Plays the chosen game as its file is now, so that the user can edit it beside the open menu.
    pub fn play(&mut self, app: &mut App) -> Result<()> {
        let name = self.chosen_name().unwrap_or_default();
        self.refresh(app)?;

        let title = format!("{name}.toml cannot be played");
        let Some(game) = self.games.iter().find(|game| game.name == name) else {
            return notice(app, &title, &["It is no longer in your games folder."]);
        };
        match (&game.options, &game.error) {
            (Some(options), _) => solo::play_new_games(app, &Plan::of_file(options.clone(), &name)),
            (None, Some(error)) => notice(app, &title, &[error, "Mend the file, and choose it again."]),
            (None, None) => notice(app, &title, &["It needs a newer Minoline."]),
        }
    }
}
