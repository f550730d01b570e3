//! `scores`.

use minoline_protocol::wire::{self, Command, Envelope, Message};

use super::{note, say};
use crate::cli::Scores;
use crate::draw::tables;
use crate::error::Result;
use crate::link::{Link, Listen};

pub fn run(args: Scores) -> Result<()> {
    let mut link = Link::open(&args.remote, Listen::No)?;
    let message =
        link.call(None, &Command::Scores(wire::Scores { rules: args.rules, mode: args.mode }))?.envelope.message;
    let Message::Scores { scores, warning } = &message else { return Ok(()) };
    warning.iter().for_each(|warning| note(warning));
    if args.json {
        return say(&serde_json::json!(Envelope::reply(message, None)).to_string());
    }
    let lists = scores.chunk_by(|a, b| (&a.rules, &a.mode) == (&b.rules, &b.mode)).map(|list| {
        let (header, lines) = tables::scores(list, 80);
        format!("{}, {}\n{header}\n{}", list[0].mode, list[0].rules, lines.join("\n"))
    });
    say(&if scores.is_empty() { "No scores yet.".into() } else { lists.collect::<Vec<_>>().join("\n\n") })
}
