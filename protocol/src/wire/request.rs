//! Reads commands from lines, and says exactly what is wrong with a line that is none.

use std::collections::VecDeque;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Number;

use super::json::{Fields, Json};
use super::strict::FieldError;
use super::{Command, REPLAY_VERSION};
use crate::lines::{LineError, Lines, MAX_LINE};
use crate::text::quoted;

/// Chosen by the sender of a command and repeated in the reply.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Id {
    Number(Number),
    Text(String),
}

/// A command, and the game it is for unless that is the connection's current one.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Request {
    #[serde(flatten)]
    pub command: Command,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<u64>,
}

/// One line of input, good or bad.
#[derive(Debug)]
pub struct Received {
    pub line: u64,
    pub id: Option<Id>,
    pub request: Result<Request, ParseError>,
    /// False if the stream ended before the newline.
    pub complete: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum ParseError {
    #[error(transparent)]
    Line(#[from] LineError),
    #[error("broken JSON at column {column}: {cause}")]
    Json { column: usize, cause: String },
    #[error("the JSON goes on past the end of the line, as pretty-printed JSON does; put each command on one line")]
    Unfinished,
    #[error("a command is a JSON object with a string `type`, such as {{\"type\":\"new_game\"}}")]
    NotACommand,
    #[error("unknown command {0}; expected one of {names}", names = Command::NAMES.join(", "))]
    UnknownCommand(String),
    #[error("the replay has format version {0}, and this Minoline reads version {REPLAY_VERSION}; upgrade Minoline")]
    ReplayVersion(u64),
    #[error(transparent)]
    Field(#[from] FieldError),
}

impl ParseError {
    pub fn code(&self) -> &'static str {
        match self {
            Self::Line(LineError::TooLong(_)) => "line_too_long",
            Self::Line(_) | Self::Json { .. } | Self::Unfinished => "bad_json",
            Self::NotACommand | Self::UnknownCommand(_) | Self::Field(_) => "bad_command",
            Self::ReplayVersion(_) => "bad_replay",
        }
    }
}

/// The commands in a stream of bytes.
pub struct Requests {
    pub lines: Lines,
    /// The last line opened a pretty-printed command, which has had its one error.
    in_pretty_json: bool,
    recent: Recent,
}

impl Default for Requests {
    fn default() -> Self {
        Self { lines: Lines::new(MAX_LINE), in_pretty_json: false, recent: Recent::default() }
    }
}

impl Requests {
    pub fn next_request(&mut self) -> Option<Received> {
        loop {
            let line = self.lines.next_line()?;
            if self.in_pretty_json
                && let Ok(text) = line.text
                && continues_pretty_json(text)
            {
                self.in_pretty_json = text != "}";
                continue;
            }
            let mut id = None;
            let request = line.text.map_err(ParseError::from).and_then(|text| self.recent.parse(text, &mut id));
            self.in_pretty_json = matches!(request, Err(ParseError::Unfinished));
            return Some(Received { line: line.number, id, request, complete: line.complete });
        }
    }
}

/// Scripts and replays say the same few things over and over, and reading one costs more than
/// carrying it out. So the last few short lines that name no `id` and no `game` are remembered.
#[derive(Default)]
struct Recent(VecDeque<(String, Request)>);

impl Recent {
    const LINES: usize = 16;
    const LINE_BYTES: usize = 64;

    fn parse(&mut self, text: &str, id: &mut Option<Id>) -> Result<Request, ParseError> {
        if let Some((_, request)) = self.0.iter().find(|(line, _)| line == text) {
            return Ok(request.clone());
        }
        let request = parse(text, id)?;
        if text.len() <= Self::LINE_BYTES && id.is_none() && request.game.is_none() {
            self.0.truncate(Self::LINES - 1);
            self.0.push_front((text.into(), request.clone()));
        }
        Ok(request)
    }
}

fn continues_pretty_json(text: &str) -> bool {
    let is_whole_object = || matches!(serde_json::from_str(text), Ok(Json::Object(_)));
    let is_field = text.starts_with('"') && text.contains(':');
    (is_field || text.starts_with([' ', '\t', '}', ']'])) && !is_whole_object()
}

/// Sets `id` as soon as it is known, so that an error can carry it too.
fn parse(text: &str, id: &mut Option<Id>) -> Result<Request, ParseError> {
    let json = serde_json::from_str(text).map_err(|error| json_error(text, &error))?;
    let Json::Object(mut fields) = json else { return Err(ParseError::NotACommand) };
    *id = match take(&mut fields, "id") {
        Json::Null => None,
        Json::Number(number) => Some(Id::Number(number)),
        Json::Text(text) => Some(Id::Text(text.into())),
        other => return Err(other.mismatch("a number or a string").inside("id").into()),
    };
    let Json::Text(name) = take(&mut fields, "type") else { return Err(ParseError::NotACommand) };
    let game = Option::deserialize(&take(&mut fields, "game")).map_err(|error| error.inside("game"))?;
    // A newer replay may have fields that are unknown here. Its version is the better thing to report.
    let version =
        fields.iter().find(|(field, _)| field == "version").and_then(|(_, value)| u64::deserialize(value).ok());
    if let Some(version) = version.filter(|&version| version != REPLAY_VERSION && name.starts_with("new_")) {
        return Err(ParseError::ReplayVersion(version));
    }
    match Command::from_fields(&name, &Json::Object(fields)) {
        Some(command) => Ok(Request { command: command?, game }),
        None => Err(ParseError::UnknownCommand(quoted(&name))),
    }
}

fn take<'a>(fields: &mut Fields<'a>, name: &str) -> Json<'a> {
    fields.iter().position(|(field, _)| field == name).map_or(Json::Null, |at| fields.swap_remove(at).1)
}

fn json_error(text: &str, error: &serde_json::Error) -> ParseError {
    if error.is_eof() && text.ends_with(['{', '[', ',']) {
        return ParseError::Unfinished;
    }
    let message = error.to_string();
    let cause = match message.split(" at line ").next().unwrap_or_default() {
        _ if error.is_eof() => "the line ends inside the command",
        "trailing characters" => "more follows the first value; end each command with a line feed",
        cause => cause,
    };
    ParseError::Json { column: error.column(), cause: cause.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each command written back, or its error.
    fn read(stream: &str) -> Vec<String> {
        let mut requests = Requests::default();
        requests.lines.push(stream.as_bytes());
        requests.lines.end();
        std::iter::from_fn(|| requests.next_request())
            .map(|received| match received.request {
                Ok(request) => serde_json::to_string(&request).unwrap(),
                Err(error) => format!("line {}: {error}", received.line),
            })
            .collect()
    }

    #[test]
    fn whole_floats_and_nulls_are_accepted() {
        assert_eq!(
            read(r#"{"ms":1000.0,"game":2e0,"type":"advance","id":null}"#),
            [r#"{"type":"advance","ms":1000,"game":2}"#]
        );
        assert_eq!(
            read(r#"{"type":"new_game","record":null,"clock":null,"handling":{"das_ms":null}}"#),
            [r#"{"type":"new_game"}"#]
        );
    }

    #[test]
    fn an_error_names_the_field_and_the_cause() {
        for (line, expected) in [
            (r#"{"type":"input","action":"lft"}"#, "unknown action `lft`; expected one of left, right,"),
            (r#"{"type":"input","action":0}"#, "`action`: expected one of left,"),
            (r#"{"type":"input","actions":["up"]}"#, "`actions` has the unknown action `up`"),
            (r#"{"type":"advance","ms":-1}"#, "`ms`: expected a whole number, 0 or more, found -1"),
            (r#"{"type":"advance","ms":1.5}"#, "found 1.5"),
            (r#"{"type":"advance","ms":"5"}"#, "found the string `5`"),
            (r#"{"type":"advance"}"#, "missing field `ms`"),
            (r#"{"type":"advance","ms":1,"ms":2}"#, "duplicate field `ms`"),
            (r#"{"type":"pause","type":"resume"}"#, "`type` is given twice"),
            (r#"{"type":"pause","now":null}"#, "unknown field `now`"),
            (r#"{"type":"new_game","handling":[1,2,3]}"#, "`handling`: expected an object, found a list"),
            (r#"{"type":"new_game","setup":{"board":{"0":"x"}}}"#, "`setup.board`: row 0 is `x`"),
            (r#"{"type":"pause","id":[]}"#, "`id`: expected a number or a string"),
            (r#"{"type":"\u001b[2J"}"#, "unknown command `?[2J`"),
            (r#"{"type":2}"#, "a string `type`"),
            (r#"["input","left"]"#, "a JSON object"),
            (r#"{"type":"pause"}{"type":"pause"}"#, "column 17: more follows"),
            (r#"{"type":"pause""#, "the line ends inside the command"),
        ] {
            let found = &read(line)[0];
            assert!(found.contains(expected), "{line} gave {found}");
        }
    }

    #[test]
    fn a_line_reads_the_same_when_it_comes_again() {
        let line = |number: u64| format!("{{\"type\":\"advance\",\"ms\":{}}}", number * number % 41);
        let lines: Vec<_> = (0..200).map(line).collect();
        assert_eq!(read(&lines.join("\n")), lines);

        let mut requests = Requests::default();
        requests.lines.push("{\"type\":\"pause\",\"id\":1}\n".repeat(2).as_bytes());
        assert_eq!(std::iter::from_fn(|| requests.next_request()?.id).count(), 2);
    }

    #[test]
    fn a_pretty_printed_command_gets_one_error() {
        let found =
            read("{\n  \"type\": \"input\",\n  \"actions\": [\n    \"left\"\n  ]\n}\n}\n{\n {\"type\":\"pause\"}");
        assert!(found[0].starts_with("line 1:") && found[0].contains("pretty-printed"));
        assert!(found[1].starts_with("line 7: broken JSON"));
        assert_eq!(found[3..], [r#"{"type":"pause"}"#]);
    }
}
