//! Writes TOML: one changed value among the player's own lines, or all settings afresh.

use toml_edit::{DocumentMut, Item, TableLike, Value};

use super::v1::{Settings, VERSION};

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
