//! From TOML to a flat list of keys, each with its line and with its value as the protocol spells it.

use std::ops::Range;

use minoline_protocol::commands::Setup;
use minoline_protocol::text::{ReadError, flaw_of_copied_toml, line_at, printable};
use minoline_protocol::types::{Board, Cell};
use serde_json::{Number, Value};
use toml_edit::{Document, Item, TableLike};

use super::keys;
use crate::formats::position::{self, Place, PositionError};

const VERSION: i64 = 1;
/// A cause may quote the file, so it is cut to this many characters.
const MAX_CAUSE: usize = 400;

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct GameFileError {
    /// The first line is 1. A mistake of the whole file is reported there.
    pub line: usize,
    pub cause: String,
}

impl GameFileError {
    pub fn new(line: usize, cause: impl ToString) -> Self {
        let in_one_line = cause.to_string().trim().replace('\n', "; ");
        Self { line, cause: printable(&in_one_line, MAX_CAUSE) }
    }
}

impl From<ReadError> for GameFileError {
    fn from(error: ReadError) -> Self {
        Self::new(error.line(), error)
    }
}

/// One `key = value` of a file.
pub struct Setting {
    /// There is none for a key at the top of the file.
    pub table: Option<&'static str>,
    pub key: String,
    pub value: Value,
    pub line: usize,
}

impl Setting {
    pub fn is(&self, table: Option<&str>, key: &str) -> bool {
        self.table == table && self.key == key
    }
}

/// Reads every setting of a file. Its top may have `extra_keys` too, whose values are left as they are written.
pub fn read(text: &str, extra_keys: &[&str]) -> Result<Vec<Setting>, GameFileError> {
    let mut reader = Reader { text, extra_keys, settings: Vec::new(), implied: Vec::new() };
    let document = Document::parse(text).map_err(|error| reader.syntax_error(&error))?;
    // The version comes first, or the keys of a later one would be reported as misspelt.
    reader.check_version(document.as_table())?;
    reader.read_table(None, document.as_table())?;

    let Reader { mut settings, implied, .. } = reader;
    for setting in implied {
        if !settings.iter().any(|written| written.is(setting.table, &setting.key)) {
            settings.push(setting);
        }
    }
    Ok(settings)
}

struct Reader<'a> {
    text: &'a str,
    extra_keys: &'a [&'a str],
    settings: Vec<Setting>,
    /// The queue and the hold that a fumen gives besides its board. A key in the file overrides them.
    implied: Vec<Setting>,
}

impl Reader<'_> {
    fn line_of(&self, span: Option<Range<usize>>) -> usize {
        line_at(self.text.as_bytes(), span.map_or(0, |span| span.start))
    }

    fn syntax_error(&self, error: &toml_edit::TomlError) -> GameFileError {
        // What is never closed is noticed at the end of the file, which may be past its last line.
        let last_line = self.text.trim_end().lines().count().max(1);
        let line = self.line_of(error.span()).min(last_line);
        let mut cause = format!("this is not TOML: {}", error.message());

        let written = self.text.lines().nth(line - 1).unwrap_or_default();
        if let Some(flaw) = flaw_of_copied_toml(written) {
            cause = format!("{cause}; {flaw}");
        } else if let Some(word) = bare_word(written) {
            // The parser takes a word for a misspelt `nan`, `inf`, `true` or `false`, by its first letter.
            cause = format!("this is not TOML: `{word}` is no value; write true, false, a number, or text in quotes");
        }
        GameFileError::new(line, cause)
    }

    fn check_version(&self, top: &dyn TableLike) -> Result<(), GameFileError> {
        let Some((_, item)) = top.iter().find(|(key, _)| key.eq_ignore_ascii_case("version")) else { return Ok(()) };
        let cause = match item.as_integer() {
            Some(VERSION) => return Ok(()),
            Some(newer) if newer > VERSION => {
                format!("the file has format version {newer}, and this Minoline reads version {VERSION}; upgrade it")
            }
            _ => format!("`version` must be the number {VERSION}"),
        };
        Err(GameFileError::new(self.line_of(item.span()), cause))
    }

    fn read_table(&mut self, table: Option<&'static str>, items: &dyn TableLike) -> Result<(), GameFileError> {
        for (written_key, item) in items.iter() {
            let line = self.line_of(items.key(written_key).and_then(toml_edit::Key::span));
            self.read_item(table, written_key.to_lowercase(), item, line)?;
        }
        Ok(())
    }

    fn read_item(
        &mut self,
        table: Option<&'static str>,
        key: String,
        item: &Item,
        line: usize,
    ) -> Result<(), GameFileError> {
        let mistake = |cause: String| GameFileError::new(line, cause);
        let is_extra = table.is_none() && self.extra_keys.contains(&key.as_str());
        if !is_extra {
            keys::check(table, &key).map_err(mistake)?;
        }
        if self.settings.iter().any(|earlier| earlier.is(table, &key)) {
            return Err(mistake(format!("`{key}` is given twice")));
        }

        if let Some(name) = keys::TABLES.into_iter().find(|&name| name == key) {
            let advice = || mistake(format!("`{name}` is a table: write [{name}] on a line, and its keys below that"));
            return self.read_table(Some(name), item.as_table_like().ok_or_else(advice)?);
        }
        let value = match key.as_str() {
            // This is the version of the file, and not the one that `new_game` takes.
            "version" => return Ok(()),
            "board" | "outline" if !is_extra => self.read_board(&key, item, line)?,
            _ => {
                let value = item.as_value().and_then(as_json);
                value.ok_or_else(|| mistake(format!("`{key}` cannot be {}", describe(item))))?
            }
        };
        let value = if is_extra { value } else { in_protocol_spelling(&key, value) };
        self.settings.push(Setting { table, key, value, line });
        Ok(())
    }

    fn read_board(&mut self, key: &str, item: &Item, line: usize) -> Result<Value, GameFileError> {
        let Some(text) = item.as_str() else {
            return Err(GameFileError::new(line, format!("`{key}` takes rows between \"\"\" and \"\"\", or a fumen")));
        };
        let written = item.span().and_then(|span| self.text.get(span)).unwrap_or_default();
        let is_setup = key == "board";
        let position = BoardText { text, written, line, may_have_full_rows: !is_setup }.read()?;

        if is_setup {
            let mut imply = |key: &str, value: String| {
                self.implied.push(Setting { table: Some("setup"), key: key.into(), value: value.into(), line });
            };
            if !position.queue.is_empty() {
                imply("queue", position.queue);
            }
            if let Some(hold) = position.hold {
                imply("hold", hold.letter().into());
            }
        }
        serde_json::to_value(position.board).map_err(|cause| GameFileError::new(line, cause))
    }
}

/// Returns the value in a line of `key = value`, if it is a word that TOML does not know.
fn bare_word(line: &str) -> Option<&str> {
    let (_, value) = line.split_once('=')?;
    let word = value.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next()?;
    let is_unknown = word.starts_with(char::is_alphabetic) && !["true", "false", "inf", "nan"].contains(&word);
    if is_unknown { Some(word) } else { None }
}

/// Returns None for what no key takes.
fn as_json(value: &toml_edit::Value) -> Option<Value> {
    match value {
        // A string of several lines keeps the line ends of its file.
        toml_edit::Value::String(text) => Some(text.value().replace("\r\n", "\n").into()),
        toml_edit::Value::Integer(number) => Some((*number.value()).into()),
        toml_edit::Value::Float(number) => Number::from_f64(*number.value()).map(Value::Number),
        toml_edit::Value::Boolean(truth) => Some((*truth.value()).into()),
        toml_edit::Value::Array(items) => items.iter().map(as_json).collect(),
        toml_edit::Value::Datetime(_) | toml_edit::Value::InlineTable(_) => None,
    }
}

/// Names a value that JSON cannot hold.
fn describe(item: &Item) -> &'static str {
    if item.is_float() {
        "`inf` or `nan`"
    } else if item.is_datetime() {
        "a date or a time of day"
    } else if item.is_array() {
        "a list"
    } else {
        "a table"
    }
}

/// Spells a value as the protocol does. A person may write in either case, and group a queue's letters.
fn in_protocol_spelling(key: &str, value: Value) -> Value {
    let Value::String(text) = value else { return value };
    let spelt = match key {
        "title" | "note" => text.trim().into(),
        "queue" | "hold" => text.replace(|c: char| c.is_whitespace() || c == ',', "").to_uppercase(),
        _ => text.trim().to_lowercase(),
    };
    Value::String(spelt)
}

/// The string that holds a board.
struct BoardText<'a> {
    text: &'a str,
    /// The string as it stands in the file, with its quotes.
    written: &'a str,
    /// The line in which it starts.
    line: usize,
    may_have_full_rows: bool,
}

impl BoardText<'_> {
    /// Reads rows of text or a fumen, as any position is read.
    fn read(&self) -> Result<Setup, GameFileError> {
        if self.text.trim().is_empty() {
            return Ok(Setup::default());
        }
        let setup = position::read(self.text, None).map_err(|error| self.mistake(error))?.setup;

        if !self.may_have_full_rows
            && let Some(y) = first_full_row(&setup.board)
        {
            let cause = "the board has a full row, which would already have cleared; leave a cell of it empty";
            return Err(GameFileError::new(self.line_of_row(y), cause));
        }
        Ok(setup)
    }

    fn mistake(&self, error: PositionError) -> GameFileError {
        let row_at = |place: Place| place.row.map_or("this row".into(), |row| format!("row {row} of this line"));
        let (place, cause) = match error {
            PositionError::NoRow { place, text } => {
                (place, format!("{text} is neither a fumen nor a row such as `GGGG....GG`"))
            }
            PositionError::Width { place, cells } => {
                (place, format!("{} has {cells} cells; a row has 4 to 10", row_at(place)))
            }
            PositionError::Uneven { place, cells, width } => {
                (place, format!("{} has {cells} cells, and the longest has {width}; make them equal", row_at(place)))
            }
            other => return GameFileError::new(self.line, other),
        };
        GameFileError::new(self.line_in_file(place.line), cause)
    }

    /// Returns the line of row `y`, which counts from the bottom. A fumen gives the line in which it starts.
    fn line_of_row(&self, y: usize) -> usize {
        let bare_text = position::without_comments(self.text);
        let lines: Vec<&str> = bare_text.lines().collect();
        let mut rows_upwards = (0..lines.len()).rev().filter(|&index| !lines[index].trim().is_empty());
        self.line_in_file(rows_upwards.nth(y).unwrap_or(0) + 1)
    }

    fn line_in_file(&self, line_in_text: usize) -> usize {
        // TOML leaves out a line end that follows the opening quotes.
        let starts_below = self.written.trim_start_matches(['"', '\'']).starts_with(['\r', '\n']);
        let lines_down = line_in_text.saturating_sub(1) + usize::from(starts_below);
        // A line end that is written as `\n` begins no line of the file.
        self.line + lines_down.min(self.written.matches('\n').count())
    }
}

fn first_full_row(board: &Board) -> Option<usize> {
    board.rows().iter().position(|row| row.cells().all(|cell| cell != Cell::Empty))
}
