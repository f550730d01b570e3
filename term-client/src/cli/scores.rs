//! `minoline scores`: prints an engine's high scores, as tables or as its own message.

use minoline_protocol::commands::Scores;
use minoline_protocol::messages::{Envelope, Message, Score};
use serde_json::json;

use super::flags::ScoresFlags;
use super::output::{note, say};
use crate::draw::tables;
use crate::draw::text::mode_with_length;
use crate::engine::{self, Listen};
use crate::error::Result;

/// The output may go to a file, so its width does not depend on a terminal.
const TABLE_COLUMNS: i32 = 80;

pub fn run(flags: ScoresFlags) -> Result<()> {
    let mut client = engine::open(&flags.remote.to_remote(), Listen::No)?;
    let mut query = Scores::default();
    query.rules = flags.rules;
    query.mode = flags.mode;
    query.length = flags.length;
    let reply = client.call(query)?;

    if let Some(warning) = &reply.warning {
        note(warning);
    }
    if flags.json {
        let message = Envelope::reply(Message::Scores(reply), None);
        say(&json!(message).to_string())
    } else if reply.scores.is_empty() {
        say(if reply.warning.is_some() { "No scores could be read." } else { "No scores yet." })
    } else {
        say(&as_tables(&reply.scores))
    }
}

/// Makes a table for each rule set, mode and length. The engine sends the scores of each one together.
fn as_tables(scores: &[Score]) -> String {
    let mut texts = Vec::new();
    for list in scores.chunk_by(|a, b| a.rules == b.rules && a.mode == b.mode && a.length == b.length) {
        let title = format!("{}, {}", mode_with_length(&list[0].mode, list[0].length), list[0].rules);
        let table = tables::scores(list, TABLE_COLUMNS);
        texts.push(format!("{title}\n{}\n{}", table.header, table.rows.join("\n")));
    }
    if scores.iter().any(|score| score.chosen_seed) {
        texts.push(format!("{} The player chose the seed.", tables::CHOSEN_SEED_MARK));
    }
    texts.join("\n\n")
}
