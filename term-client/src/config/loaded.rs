//! The settings in force, kept in step with the file that they come from.

use std::path::{Path, PathBuf};

use minoline_protocol::messages::Hello;
use serde::Serialize;
use toml_edit::ser::ValueSerializer;

use super::error::ConfigError;
use super::parse::{self, MAX_BYTES, Mistake};
use super::v1::Settings;
use super::{edit, file};

pub struct Config {
    settings: Settings,
    path: PathBuf,
    fault: Option<ConfigError>,
    /// The TOML that `settings` was read from.
    text: String,
}

impl Config {
    /// Reads the file. One that cannot be used gives the defaults and a `fault`.
    pub fn load(path: PathBuf) -> Self {
        let mut config = Self { settings: Settings::default(), path, fault: None, text: String::new() };
        config.fault = config.read_file().err();
        config
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Returns why the file is not in use. It is then never written, and changes last only for this run.
    pub fn fault(&self) -> Option<&ConfigError> {
        self.fault.as_ref()
    }

    /// Turns a fault into an error, for a caller that has no use for the defaults.
    pub fn into_result(self) -> Result<Self, ConfigError> {
        match self.fault {
            Some(fault) => Err(fault),
            None => Ok(self),
        }
    }

    /// Goes back to the defaults, with a `fault`, if the file names a rule set or a mode that the engine lacks.
    pub fn check_names(&mut self, hello: &Hello) {
        if let Err(mistake) = self.check_rules_and_mode(hello) {
            self.fault = Some(self.error_for(mistake));
            self.settings = Settings::default();
            self.text.clear();
        }
    }

    /// Sets and saves the value at `place`, such as `handling.das_ms`. None brings the default back.
    /// A value that the file could not hold, such as a number past its limit, changes nothing.
    pub fn set(&mut self, place: &str, value: Option<impl Serialize>) {
        // The player may have edited the file meanwhile, and those edits must stay.
        if self.fault.is_none() {
            self.fault = self.read_file().err();
        }

        let value = value.and_then(|value| value.serialize(ValueSerializer::new()).ok());
        let text = edit::with_value(&self.text, place, value);
        if self.use_text(&text).is_err() {
            return;
        }

        if self.fault.is_none() {
            self.fault = self.write_file().err();
        }
    }

    /// Returns every setting in force, as a file would give it.
    pub fn to_toml(&self) -> String {
        edit::whole_file(&self.settings)
    }

    fn read_file(&mut self) -> Result<(), ConfigError> {
        // The one byte past the limit shows whether the file is too large.
        let contents = file::read(&self.path, MAX_BYTES + 1)
            .map_err(|source| ConfigError::Read { path: self.path.clone(), source })?;
        let text = parse::text(&contents).map_err(|mistake| self.error_for(mistake))?;
        self.use_text(text).map_err(|mistake| self.error_for(mistake))
    }

    fn write_file(&self) -> Result<(), ConfigError> {
        file::replace(&self.path, &self.text).map_err(|source| ConfigError::Write { path: self.path.clone(), source })
    }

    /// Takes the settings from `text`. After a mistake, they are as they were.
    fn use_text(&mut self, text: &str) -> Result<(), Mistake> {
        self.settings = parse::settings(text)?;
        self.text = text.into();
        Ok(())
    }

    fn check_rules_and_mode(&self, hello: &Hello) -> Result<(), Mistake> {
        let game = &self.settings.game;
        parse::check_game_name(&self.text, "rules", &game.rules, &hello.rules)?;
        parse::check_game_name(&self.text, "mode", &game.mode, &hello.modes)
    }

    fn error_for(&self, mistake: Mistake) -> ConfigError {
        ConfigError::Mistake { path: self.path.clone(), mistake }
    }
}
