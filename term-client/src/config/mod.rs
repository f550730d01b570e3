//! config.toml: read with errors by line, and edited in place so that comments stay.

pub mod keys;
pub mod settings;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use minoline_protocol::messages::Hello;
use minoline_protocol::text::{printable, quoted};
use serde::Serialize;
use toml_edit::{Document, DocumentMut, Item, ser::ValueSerializer};

pub use settings::Settings;
use settings::VERSION;

const MAX_BYTES: u64 = 1 << 20;
const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error("{}, line {line}: {cause}", path.display())]
    Mistake { path: PathBuf, line: usize, cause: String },
    #[error("cannot {action} {}: {source}", path.display())]
    Io { action: &'static str, path: PathBuf, source: io::Error },
}

pub struct Config {
    pub settings: Settings,
    pub path: PathBuf,
    /// What `settings` was read from.
    text: String,
    /// Why the file is not in use. It is then never written, and changes last for this run.
    pub fault: Option<ConfigError>,
}

impl Config {
    /// A file with a mistake gives the defaults and a `fault`.
    pub fn load(path: PathBuf) -> Self {
        let mut config = Self { settings: Settings::default(), path, text: String::new(), fault: None };
        config.fault = config.reload().err();
        config
    }

    fn reload(&mut self) -> Result<(), ConfigError> {
        let mut bytes = Vec::new();
        match std::fs::File::open(&self.path)
            .and_then(|file| io::Read::read_to_end(&mut io::Read::take(file, MAX_BYTES + 1), &mut bytes))
        {
            Err(source) if !matches!(source.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                return Err(ConfigError::Io { action: "read", path: self.path.clone(), source });
            }
            _ if bytes.len() as u64 > MAX_BYTES => {
                return Err(self.mistake(b"", 0, "the file is larger than the limit of 1 MiB"));
            }
            _ => {}
        }
        let text = str::from_utf8(&bytes).map_err(|error| {
            self.mistake(&bytes, error.valid_up_to(), "this is not UTF-8 text; save the file as UTF-8")
        })?;
        self.adopt(text.into())
    }

    fn adopt(&mut self, text: String) -> Result<(), ConfigError> {
        let mistake = |span: Option<std::ops::Range<usize>>, cause: &str| {
            self.mistake(text.as_bytes(), span.map_or(0, |span| span.start), cause)
        };
        let document = Document::parse(&*text).map_err(|error| mistake(error.span(), error.message()))?;
        if let Some(item) = document.get("version")
            && let Some(version) = item.as_integer().filter(|&version| version != VERSION as i64)
        {
            return Err(mistake(
                item.span(),
                &format!("the file has format version {version}, and this Minoline reads version {VERSION}"),
            ));
        }
        self.settings = toml_edit::de::from_str(&text).map_err(|error| mistake(error.span(), error.message()))?;
        self.text = text;
        Ok(())
    }

    fn mistake(&self, text: &[u8], offset: usize, cause: &str) -> ConfigError {
        let line = 1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count();
        ConfigError::Mistake { path: self.path.clone(), line, cause: printable(&cause.trim().replace('\n', "; "), 400) }
    }

    /// Every setting in force, as a file would give it.
    pub fn to_toml(&self) -> String {
        let mut document = toml_edit::ser::to_document(&self.settings).unwrap_or_default();
        for (mut name, item) in document.iter_mut() {
            if let Some(table) = item.as_inline_table() {
                *item = Item::Table(table.clone().into_table());
                name.fmt();
            }
        }
        document.to_string()
    }

    /// Only the engine knows which rule sets and modes there are.
    pub fn check_names(&mut self, hello: &Hello) {
        let game = &self.settings.game;
        for (field, name, known) in
            [("rules", game.rules.clone(), &hello.rules), ("mode", game.mode.clone(), &hello.modes)]
        {
            let span = Document::parse(&*self.text).ok().and_then(|document| document.get("game")?.get(field)?.span());
            if let Some(span) = span.filter(|_| !known.contains(&name)) {
                let cause = format!("unknown {field} {}; expected one of {}", quoted(&name), known.join(", "));
                self.fault = Some(self.mistake(self.text.as_bytes(), span.start, &cause));
                (self.settings, self.text) = Default::default();
                return;
            }
        }
    }

    /// Sets the value at `place`, such as `handling.das_ms`, or removes it for None. The file is read
    /// again first, so that what was edited by hand meanwhile stays.
    pub fn set(&mut self, place: &str, value: Option<impl Serialize>) {
        if self.fault.is_none() {
            self.fault = self.reload().err();
        }
        let value = value.and_then(|value| value.serialize(ValueSerializer::new()).ok());
        let is_adopted = self.adopt(edited(&self.text, place, value)).is_ok();
        if is_adopted && self.fault.is_none() {
            let source = replace_file(&self.path, &self.text).err();
            self.fault = source.map(|source| ConfigError::Io { action: "write", path: self.path.clone(), source });
        }
    }
}

fn edited(text: &str, place: &str, value: Option<toml_edit::Value>) -> String {
    let mut document: DocumentMut = text.parse().unwrap_or_default();
    document.entry("version").or_insert(toml_edit::value(VERSION as i64));
    let (table, name) = match place.split_once('.') {
        Some((table, name)) => (document.entry(table).or_insert(toml_edit::table()), name),
        None => (document.as_item_mut(), place),
    };
    match (table.as_table_like_mut(), value) {
        (Some(table), Some(mut value)) => {
            let item = table.entry(name).or_insert(Item::None);
            if let Some(old) = item.as_value() {
                *value.decor_mut() = old.decor().clone();
            }
            *item = Item::Value(value);
        }
        (Some(table), None) => drop(table.remove(name)),
        (None, _) => {}
    }
    let mark = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
    let lines = document.to_string().replace("\r\n", "\n");
    format!("{mark}{}", if text.contains("\r\n") { lines.replace('\n', "\r\n") } else { lines })
}

/// By a rename, so that a crash leaves the old file or the new. A link stays a link.
fn replace_file(path: &Path, text: &str) -> io::Result<()> {
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    path.parent().into_iter().try_for_each(std::fs::create_dir_all)?;
    let draft = path.with_extension(format!("new-{}", std::process::id()));
    let write = || {
        let mut file = std::fs::File::create(&draft)?;
        path.metadata().into_iter().try_for_each(|old| file.set_permissions(old.permissions()))?;
        file.write_all(text.as_bytes())?;
        file.sync_data()?;
        std::fs::rename(&draft, &path)
    };
    write().inspect_err(|_| drop(std::fs::remove_file(&draft)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(text: &[u8]) -> (tempfile::TempDir, Config) {
        let dir = tempfile::tempdir().unwrap();
        std::fs::write(dir.path().join("config.toml"), text).unwrap();
        let config = Config::load(dir.path().join("config.toml"));
        (dir, config)
    }

    #[test]
    fn saving_keeps_comments_line_endings_and_edits_made_meanwhile() {
        let before = "\u{feff}# mine\r\nversion = 1\r\n\r\n[handling]\r\n# quick\r\ndas_ms = 100 # tuned\r\n";
        let (_dir, mut config) = load(b"");
        std::fs::write(&config.path, before).unwrap();
        config.set("handling.das_ms", Some(90));
        assert_eq!(std::fs::read_to_string(&config.path).unwrap(), before.replace("100", "90"));
        assert_eq!(config.settings.handling.das_ms, 90);
    }

    #[test]
    fn a_mistake_gets_its_line_and_cause_and_the_file_is_left_alone() {
        for (text, expected) in [
            (&b"\n[handling]\ndas_ms = \"fast\""[..], "line 3: expected a whole number from 0 to 10000"),
            (b"[keys]\nhold = \"c\"\nleft = [\"lfet\"]", "line 3: unknown key `lfet`"),
            (b"[keys]\n\nlft = []", "line 3: unknown action `lft`"),
            (b"[display]\ngost = true", "line 2: unknown field `gost`"),
            (b"[colors]\nJ = \"blue\"", "line 2: expected a colour"),
            (b"name = 'a'\nname = 'b'", "line 2: duplicate key"),
            (b"version = 2\nnew = 1", "line 1: the file has format version 2"),
            (b"\nname = '\xe9'", "line 2: this is not UTF-8"),
        ] {
            let (_dir, mut config) = load(text);
            config.set("display.ghost", Some(false));
            let fault = config.fault.unwrap().to_string();
            assert!(fault.contains(expected), "{fault}");
            assert!(!config.settings.display.ghost);
            assert_eq!(std::fs::read(&config.path).unwrap(), text);
        }
    }
}
