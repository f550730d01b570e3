//! The text of config.toml: reading it into settings or a mistake with its line, and changing one value in place.

use std::ops::Range;

use minoline_protocol::text::{ReadError, flaw_of_copied_toml, line_at, printable, quoted};
use toml_edit::{Document, DocumentMut, Item, TableLike, Value};

use super::settings::{Settings, VERSION};

/// A cause may quote the file, so it is cut to this many characters.
const MAX_CAUSE: usize = 400;

/// Something in the file that the player must mend.
#[derive(Debug, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct ConfigMistake {
    line: usize,
    cause: String,
}

impl ConfigMistake {
    /// Returns a mistake in the line where `span` starts. Without a span, that is the first line.
    fn at_span(text: &str, span: Option<Range<usize>>, cause: &str) -> Self {
        let offset = span.map_or(0, |span| span.start);
        let in_one_line = cause.trim().replace('\n', "; ");
        Self { line: line_at(text.as_bytes(), offset), cause: printable(&in_one_line, MAX_CAUSE) }
    }
}

impl From<ReadError> for ConfigMistake {
    fn from(error: ReadError) -> Self {
        Self { line: error.line(), cause: error.to_string() }
    }
}

pub fn parse_settings(text: &str) -> Result<Settings, ConfigMistake> {
    // The version comes first, or the fields of a later one would be reported as misspelt.
    check_version(text)?;
    toml_edit::de::from_str(text).map_err(|error| ConfigMistake::at_span(text, error.span(), error.message()))
}

fn check_version(text: &str) -> Result<(), ConfigMistake> {
    let document = parse_toml(text)?;
    if let Some(item) = document.get("version")
        && let Some(version) = item.as_integer()
        && version != VERSION as i64
    {
        let cause = format!("the file has format version {version}, and this Minoline reads version {VERSION}");
        return Err(ConfigMistake::at_span(text, item.span(), &cause));
    }
    Ok(())
}

/// Fails if the file sets `field` of `[game]`, and the `name` that was read from there is not `known`.
pub fn check_game_name(text: &str, field: &str, name: &str, known: &[String]) -> Result<(), ConfigMistake> {
    if known.iter().any(|known_name| known_name == name) {
        return Ok(());
    }
    let document = parse_toml(text)?;
    let Some(item) = document.get("game").and_then(|game| game.get(field)) else {
        // The file leaves it to the default.
        return Ok(());
    };
    let cause = format!("unknown {field} {}; expected one of {}", quoted(name), known.join(", "));
    Err(ConfigMistake::at_span(text, item.span(), &cause))
}

fn parse_toml(text: &str) -> Result<Document<&str>, ConfigMistake> {
    Document::parse(text).map_err(|error| {
        let mut mistake = ConfigMistake::at_span(text, error.span(), error.message());
        if let Some(flaw) = text.lines().nth(mistake.line - 1).and_then(flaw_of_copied_toml) {
            mistake.cause += &format!("; {flaw}");
        }
        mistake
    })
}

const BYTE_ORDER_MARK: char = '\u{feff}';

/// Returns `text` with `value` at `place`, such as `handling.das_ms`. None removes what is there.
/// The comments and the layout stay.
pub fn with_value(text: &str, place: &str, value: Option<Value>) -> String {
    let mut document: DocumentMut = text.parse().unwrap_or_default();
    document.entry("version").or_insert(toml_edit::value(VERSION as i64));

    match place.split_once('.') {
        Some((table_name, field)) => {
            let item = document.entry(table_name).or_insert(toml_edit::table());
            if let Some(table) = item.as_table_like_mut() {
                set_field(table, field, value);
            }
        }
        None => set_field(document.as_table_mut(), place, value),
    }
    saved_like(text, &document.to_string())
}

fn set_field(table: &mut dyn TableLike, field: &str, value: Option<Value>) {
    let Some(mut value) = value else {
        table.remove(field);
        return;
    };
    let item = table.entry(field).or_insert(Item::None);
    if let Some(old_value) = item.as_value() {
        // The decor is the spaces around a value and the comment after it.
        *value.decor_mut() = old_value.decor().clone();
    }
    *item = Item::Value(value);
}

/// Returns `new` with the line endings and the byte order mark of `old`, which toml_edit does not keep.
fn saved_like(old: &str, new: &str) -> String {
    let mut text = new.replace("\r\n", "\n");
    if old.contains("\r\n") {
        text = text.replace('\n', "\r\n");
    }
    if old.starts_with(BYTE_ORDER_MARK) {
        text.insert(0, BYTE_ORDER_MARK);
    }
    text
}

/// Returns the text of a file that gives every setting.
pub fn whole_file(settings: &Settings) -> String {
    let mut document = toml_edit::ser::to_document(settings).unwrap_or_default();
    // The serializer writes `game = { ... }`, where a person would write `[game]`.
    for (mut name, item) in document.iter_mut() {
        if let Some(table) = item.as_inline_table() {
            *item = Item::Table(table.clone().into_table());
            // This drops the space that stood between the name and its `=`.
            name.fmt();
        }
    }
    document.to_string()
}
