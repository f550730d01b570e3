//! `scores`.

use minoline_protocol::commands;
use minoline_protocol::messages::{Envelope, Message};

use super::{note, say};
use crate::cli::Scores;
use crate::draw::tables;
use crate::engine::{self, Listen};
use crate::error::Result;

pub fn run(args: Scores) -> Result<()> {
    let mut client = engine::open(&args.remote, Listen::No)?;
    let mut query = commands::Scores::default();
    query.rules = args.rules;
    query.mode = args.mode;
    let reply = client.call(query)?;
    reply.warning.iter().for_each(|warning| note(warning));
    if args.json {
        return say(&serde_json::json!(Envelope::reply(Message::Scores(reply), None)).to_string());
    }
    let scores = &reply.scores;
    let lists = scores.chunk_by(|a, b| (&a.rules, &a.mode) == (&b.rules, &b.mode)).map(|list| {
        let (header, lines) = tables::scores(list, 80);
        format!("{}, {}\n{header}\n{}", list[0].mode, list[0].rules, lines.join("\n"))
    });
    say(&if scores.is_empty() { "No scores yet.".into() } else { lists.collect::<Vec<_>>().join("\n\n") })
}
