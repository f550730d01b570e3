//! Reads game files: one that a peer has sent, or those in the user's folder.

use std::path::Path;

use minoline_protocol::commands::NewGame;
use minoline_protocol::messages::{Catalog, CatalogEntry, Description, Message};
use minoline_protocol::text::printable;

use crate::formats::game_file::{self, GameFile, GameFileError};
use crate::session::check_options;
use crate::store::GameFolder;

/// The catalog lists this many files at most.
const MAX_GAMES: usize = 200;
/// No common file system has longer names.
const MAX_NAME: usize = 255;

pub fn read_game(text: &str) -> Result<Message, GameFileError> {
    let mut reply = Description::default();
    *reply.options = playable_options(text)?;
    Ok(Message::Description(reply))
}

/// Returns only what `new_game` accepts.
fn playable_options(text: &str) -> Result<NewGame, GameFileError> {
    let file = GameFile::parse(text, &[])?;
    file.checked_options(|options| check_options(options).map_err(|refusal| refusal.to_string()))
}

/// A folder that cannot be listed gives no games and a warning.
pub fn list_games(folder: &GameFolder) -> Message {
    let mut reply = Catalog::default();
    let paths = match folder.list() {
        Ok(paths) => paths,
        Err(error) => {
            reply.warning = Some(error.to_string());
            Vec::new()
        }
    };
    if paths.len() > MAX_GAMES {
        reply.warning = Some(format!("only the first {MAX_GAMES} of your {} game files are listed", paths.len()));
    }

    for path in paths.iter().take(MAX_GAMES) {
        let mut entry = CatalogEntry::default();
        entry.name = printable(&path.file_stem().unwrap_or_default().to_string_lossy(), MAX_NAME);
        match stored_options(folder, path) {
            Ok(options) => entry.options = Some(options),
            Err(cause) => entry.error = Some(cause),
        }
        reply.games.push(entry);
    }
    Message::Catalog(reply)
}

fn stored_options(folder: &GameFolder, path: &Path) -> Result<NewGame, String> {
    let contents = folder.read(path).map_err(|error| error.to_string())?;
    game_file::text(&contents).and_then(playable_options).map_err(|error| error.to_string())
}
