//! Turns the contents of config.toml into settings, or into a mistake with its line.

use std::ops::Range;

use minoline_protocol::text::{printable, quoted};
use toml_edit::Document;

use super::v1::{Settings, VERSION};

/// The size of the largest file that is read.
pub const MAX_BYTES: usize = 1 << 20;
/// A cause may quote the file, so it is cut to this many characters.
const MAX_CAUSE: usize = 400;

/// Something in the file that the player must mend.
#[derive(Debug, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct Mistake {
    line: usize,
    cause: String,
}

impl Mistake {
    /// Returns a mistake in the line that holds byte number `offset`.
    fn at_offset(contents: &[u8], offset: usize, cause: &str) -> Self {
        let line_ends_before = contents.iter().take(offset).filter(|&&byte| byte == b'\n').count();
        let in_one_line = cause.trim().replace('\n', "; ");
        Self { line: line_ends_before + 1, cause: printable(&in_one_line, MAX_CAUSE) }
    }

    /// Returns a mistake in the line where `span` starts. Without a span, that is the first line.
    fn at_span(text: &str, span: Option<Range<usize>>, cause: &str) -> Self {
        let offset = span.map_or(0, |span| span.start);
        Self::at_offset(text.as_bytes(), offset, cause)
    }
}

/// Returns the contents of the file as text.
pub fn text(contents: &[u8]) -> Result<&str, Mistake> {
    if contents.len() > MAX_BYTES {
        return Err(Mistake::at_offset(contents, 0, "the file is larger than the limit of 1 MiB"));
    }
    str::from_utf8(contents).map_err(|error| {
        Mistake::at_offset(contents, error.valid_up_to(), "this is not UTF-8 text; save the file as UTF-8")
    })
}

pub fn settings(text: &str) -> Result<Settings, Mistake> {
    // The version comes first, or the fields of a later one would be reported as misspelt.
    check_version(text)?;
    toml_edit::de::from_str(text).map_err(|error| Mistake::at_span(text, error.span(), error.message()))
}

fn check_version(text: &str) -> Result<(), Mistake> {
    let document = parse_toml(text)?;
    if let Some(item) = document.get("version")
        && let Some(version) = item.as_integer()
        && version != VERSION as i64
    {
        let cause = format!("the file has format version {version}, and this Minoline reads version {VERSION}");
        return Err(Mistake::at_span(text, item.span(), &cause));
    }
    Ok(())
}

/// Fails if the file sets `field` of `[game]`, and the `name` that was read from there is not `known`.
pub fn check_game_name(text: &str, field: &str, name: &str, known: &[String]) -> Result<(), Mistake> {
    if known.iter().any(|known_name| known_name == name) {
        return Ok(());
    }
    let document = parse_toml(text)?;
    let Some(item) = document.get("game").and_then(|game| game.get(field)) else {
        // The name is our default, so the file is not to blame.
        return Ok(());
    };
    let cause = format!("unknown {field} {}; expected one of {}", quoted(name), known.join(", "));
    Err(Mistake::at_span(text, item.span(), &cause))
}

fn parse_toml(text: &str) -> Result<Document<&str>, Mistake> {
    Document::parse(text).map_err(|error| Mistake::at_span(text, error.span(), error.message()))
}
