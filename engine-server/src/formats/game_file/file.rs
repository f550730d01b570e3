//! From a file's settings to the fields of `new_game`, or to the line that is to blame.

use minoline_protocol::codec::{MAX_GAME_FILE_BYTES, Requests};
use minoline_protocol::commands::{Command, NewGame};
use serde::de::DeserializeOwned;
use serde_json::json;

use super::error::{GameFileError, line_at};
use super::settings::{self, Setting};

/// Returns the contents of a file as text.
pub fn text(contents: &[u8]) -> Result<&str, GameFileError> {
    check_size(contents.len())?;
    str::from_utf8(contents).map_err(|error| {
        GameFileError::new(line_at(contents, error.valid_up_to()), "this is not UTF-8 text; save the file as UTF-8")
    })
}

pub fn check_size(bytes: usize) -> Result<(), GameFileError> {
    if bytes > MAX_GAME_FILE_BYTES {
        let cause = format!("the file is larger than the limit of {} KiB", MAX_GAME_FILE_BYTES >> 10);
        return Err(GameFileError::new(1, cause));
    }
    Ok(())
}

/// A file whose syntax and keys are good.
pub struct GameFile {
    settings: Vec<Setting>,
    extras: Vec<Setting>,
}

impl GameFile {
    /// A kind of file that says more than a game does, as a mode's does, names its `extra_keys`.
    pub fn parse(text: &str, extra_keys: &[&str]) -> Result<Self, GameFileError> {
        check_size(text.len())?;
        if text.trim_start_matches('\u{feff}').trim().is_empty() {
            return Err(GameFileError::new(1, "the file is empty; a game has keys such as `title = \"Mine\"`"));
        }
        let all = settings::read(text, extra_keys)?;
        let is_extra = |setting: &Setting| extra_keys.iter().any(|key| setting.is(None, key));
        let (extras, settings) = all.into_iter().partition(is_extra);
        Ok(Self { settings, extras })
    }

    /// Returns the value of one of the extra keys, if the file has that.
    pub fn extra<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, GameFileError> {
        let Some(setting) = self.extras.iter().find(|setting| setting.key == key) else { return Ok(None) };
        match T::deserialize(&setting.value) {
            Ok(value) => Ok(Some(value)),
            Err(cause) => Err(GameFileError::new(setting.line, format!("`{key}`: {cause}"))),
        }
    }

    /// Whether the game can be played is not checked.
    pub fn options(&self) -> Result<NewGame, GameFileError> {
        self.checked_options(|_| Ok(()))
    }

    /// Returns the options if `check` accepts them, and otherwise its cause with the line that leads to it.
    pub fn checked_options(&self, check: impl Fn(&NewGame) -> Result<(), String>) -> Result<NewGame, GameFileError> {
        let attempt = |left_out: Option<usize>| {
            let options = self.options_without(left_out)?;
            check(&options)?;
            Ok::<_, String>(options)
        };
        let cause = match attempt(None) {
            Ok(options) => return Ok(options),
            Err(cause) => cause,
        };

        // A setting has a part in a mistake if the file fares differently without it. This holds for
        // every check there is, so none of them needs to know of lines.
        let mut involved = Vec::new();
        for (index, setting) in self.settings.iter().enumerate() {
            if attempt(Some(index)).err().as_ref() != Some(&cause) {
                involved.push(setting);
            }
        }
        let line = first_named(&involved, &cause).or(involved.last().copied()).map_or(1, |setting| setting.line);
        Err(GameFileError::new(line, cause))
    }

    /// The settings are read as a command is, so a file and a program get the same answers.
    fn options_without(&self, left_out: Option<usize>) -> Result<NewGame, String> {
        let mut command = json!({"type": "new_game"});
        for (index, setting) in self.settings.iter().enumerate() {
            if Some(index) == left_out {
                continue;
            }
            match setting.table {
                Some(table) => command[table][&setting.key] = setting.value.clone(),
                None => command[&setting.key] = setting.value.clone(),
            }
        }

        let mut requests = Requests::default();
        requests.push(command.to_string().as_bytes());
        requests.end();
        match requests.next_request().map(|received| received.request.map(|request| request.command)) {
            Some(Ok(Command::NewGame(options))) => Ok(options),
            Some(Err(cause)) => Err(cause.to_string()),
            _ => Err("the file describes no game".into()),
        }
    }
}

/// Returns the setting whose key comes first in `cause`.
fn first_named<'a>(settings: &[&'a Setting], cause: &str) -> Option<&'a Setting> {
    for word in cause.split(|c: char| !c.is_alphanumeric() && c != '_') {
        if let Some(setting) = settings.iter().find(|setting| setting.key == word) {
            return Some(setting);
        }
    }
    None
}
