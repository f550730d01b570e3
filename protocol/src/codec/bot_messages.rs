//! Reads the messages of the Tetris Bot Protocol. What Minoline has no use for is never looked at, so it
//! cannot spoil a message, and an error names its field.

use serde::de::{DeserializeOwned, Error as _};

use super::json::Json;
use super::strict::FieldError;
use crate::tbp::{FromBot, Move, Randomizer, Start, ToBot};
use crate::text::quoted;

/// Why a line is no message. The text is safe to print.
#[derive(Debug, thiserror::Error)]
pub enum BadBotMessage {
    /// The line is no JSON object with a string `type`. This holds its start, in quotes.
    #[error("{0}")]
    NotAMessage(String),
    #[error(transparent)]
    Field(#[from] FieldError),
}

pub fn read_from_bot(line: &str) -> Result<FromBot, BadBotMessage> {
    let message = Message::parse(line)?;
    Ok(match message.kind.as_str() {
        "info" => FromBot::Info {
            name: message.field("name")?,
            version: message.field("version").unwrap_or_default(),
            author: message.field("author").unwrap_or_default(),
            features: message.field("features").unwrap_or_default(),
        },
        "ready" => FromBot::Ready,
        "error" => FromBot::Error { reason: message.field("reason")?, detail: message.field("detail").ok() },
        "suggestion" => FromBot::Suggestion {
            moves: valid_moves(&message.json).map_err(|error| error.inside("moves"))?,
            move_info: message.field("move_info").unwrap_or_default(),
        },
        _ => FromBot::Unknown,
    })
}

pub fn read_to_bot(line: &str) -> Result<ToBot, BadBotMessage> {
    let message = Message::parse(line)?;
    Ok(match message.kind.as_str() {
        "rules" => ToBot::Rules {
            randomizer: message.field("randomizer").ok(),
            game: message.field("game").unwrap_or_default(),
            pace_ms: message.field("pace_ms").ok(),
        },
        "start" => ToBot::Start(Start { randomizer: known_randomizer(&message.json), ..read(&message.json)? }),
        "stop" => ToBot::Stop,
        "suggest" => ToBot::Suggest,
        "play" => ToBot::Play { r#move: message.field("move")? },
        "new_piece" => ToBot::NewPiece { piece: message.field("piece")? },
        "garbage" => match message.field("pending") {
            Ok(pending) => ToBot::Garbage { pending },
            // Another frontend may have a message of its own by this name.
            Err(_) => ToBot::Unknown,
        },
        "quit" => ToBot::Quit,
        _ => ToBot::Unknown,
    })
}

/// A bot can play without knowing the randomizer, so one that is unknown or malformed counts as absent.
fn known_randomizer(start: &Json) -> Option<Randomizer> {
    let randomizer = find(start, "randomizer")?;
    let kind: String = read(find(randomizer, "type")?).ok()?;
    if kind != "seven_bag" {
        return None;
    }
    let bag_state = read(find(randomizer, "bag_state")?).ok()?;
    Some(Randomizer::SevenBag { bag_state })
}

/// A frontend plays the first valid move of a suggestion, so the others are passed over. If there
/// are only others, the error is that of the first.
fn valid_moves(suggestion: &Json) -> Result<Vec<Move>, FieldError> {
    let listed = match find(suggestion, "moves") {
        Some(Json::List(listed)) => listed,
        other => return Err(other.unwrap_or(&Json::Null).mismatch("a list")),
    };

    let mut moves = Vec::new();
    let mut first_error = None;
    for item in listed {
        match read(item) {
            Ok(valid) => moves.push(valid),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }

    match first_error {
        Some(error) if moves.is_empty() => Err(error),
        _ => Ok(moves),
    }
}

struct Message<'a> {
    /// This is the message's `type`.
    kind: String,
    json: Json<'a>,
}

impl<'a> Message<'a> {
    fn parse(line: &'a str) -> Result<Self, BadBotMessage> {
        if let Ok(json) = serde_json::from_str(line)
            && let Some(Json::Text(kind)) = find(&json, "type")
        {
            return Ok(Self { kind: kind.to_string(), json });
        }
        Err(BadBotMessage::NotAMessage(quoted(line)))
    }

    fn field<T: DeserializeOwned>(&self, name: &'static str) -> Result<T, FieldError> {
        let value = find(&self.json, name).ok_or_else(|| FieldError::missing_field(name))?;
        read(value).map_err(|error| error.inside(name))
    }
}

fn find<'a>(object: &'a Json<'a>, name: &str) -> Option<&'a Json<'a>> {
    let Json::Object(fields) = object else { return None };
    let (_, value) = fields.iter().find(|(field, _)| field == name)?;
    Some(value)
}

fn read<T: DeserializeOwned>(json: &Json) -> Result<T, FieldError> {
    T::deserialize(json)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn move_with(pointer: &str, value: Value) -> Value {
        let location = json!({"type": "T", "orientation": "north", "x": 4, "y": 0});
        let mut changed = json!({"location": location, "spin": "none", "hold": false});
        *changed.pointer_mut(pointer).unwrap() = value;
        changed
    }

    fn suggest(moves: &[Value]) -> Result<FromBot, BadBotMessage> {
        read_from_bot(&json!({"type": "suggestion", "moves": moves, "move_info": {"nodes": 1e30}}).to_string())
    }

    #[test]
    fn an_invalid_move_is_passed_over_and_unknown_attributes_are_ignored() {
        let moves = [
            move_with("/location/y", json!(200)),
            move_with("/hold", Value::Null),
            move_with("/spin", json!("all")),
            json!(7),
            move_with("/spin", Value::Null),
            move_with("/location/x", json!(4.0)),
        ];
        let Ok(FromBot::Suggestion { moves, move_info }) = suggest(&moves) else { panic!("no suggestion") };
        assert_eq!(moves.len(), 3);
        assert_eq!(move_info, Some(json!({"nodes": 1e30})));

        let info = r#"{"type":"info","name":"Terse","version":2,"author":null,"features":{}}"#;
        assert!(matches!(read_from_bot(info), Ok(FromBot::Info { .. })));
    }

    #[test]
    fn a_frontend_may_add_attributes_too() {
        let play = json!({"type": "play", "move": move_with("/hold", Value::Null), "garbage": []});
        assert!(matches!(read_to_bot(&play.to_string()), Ok(ToBot::Play { .. })));
        assert!(matches!(read_to_bot(r#"{"type":"rules","randomizer":{"type":"new"}}"#), Ok(ToBot::Rules { .. })));
    }

    fn read_and_written(message: &Value) -> Value {
        serde_json::to_value(read_to_bot(&message.to_string()).unwrap()).unwrap()
    }

    fn start_with(randomizer: Value) -> Value {
        json!({
            "type": "start", "hold": null, "queue": ["T"], "combo": 0, "back_to_back": false, "board": [],
            "randomizer": randomizer,
        })
    }

    #[test]
    fn the_extension_is_read_as_it_is_written() {
        let game = json!({"rules": "jetris", "level": 3, "overrides": {"width": 6}});
        let messages = [
            json!({"type": "rules", "randomizer": "seven_bag"}),
            json!({"type": "rules", "game": game, "pace_ms": 500}),
            json!({"type": "garbage", "pending": 4}),
            start_with(json!({"type": "seven_bag", "bag_state": ["I", "O"]})),
        ];
        for message in messages {
            assert_eq!(read_and_written(&message), message);
        }
    }

    #[test]
    fn an_extension_that_is_unknown_or_malformed_counts_as_absent() {
        let rules = json!({"type": "rules", "game": 7, "pace_ms": "fast"});
        assert_eq!(read_and_written(&rules), json!({"type": "rules"}));
        assert_eq!(read_and_written(&json!({"type": "garbage", "lines": [1]})), json!({"type": "unknown"}));

        for randomizer in [json!({"type": "uniform"}), json!({"type": "seven_bag", "bag_state": ["X"]}), json!(7)] {
            assert_eq!(read_and_written(&start_with(randomizer)).get("randomizer"), None);
        }
    }

    #[test]
    fn an_error_names_the_field_and_the_cause() {
        let capital = move_with("/location/orientation", json!("North"));
        let error = suggest(std::slice::from_ref(&capital)).unwrap_err().to_string();
        assert_eq!(error, "unknown moves.location.orientation `North`; expected one of north, east, south, west");

        let error = read_to_bot(&json!({"type": "play", "move": capital}).to_string()).unwrap_err().to_string();
        assert!(error.starts_with("unknown move.location.orientation `North`"), "{error}");

        let error = read_to_bot(r#"{"type":"new_piece"}"#).unwrap_err().to_string();
        assert_eq!(error, "missing field `piece`");
    }
}
