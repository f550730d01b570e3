//! Runs the bot as a program: one JSON message on each line of stdin and stdout.

use std::fmt::Display;
use std::io::{self, Read, Write};

use minoline_protocol::codec::lines::{Line, Lines, MAX_LINE};
use minoline_protocol::codec::{read_to_bot, write_line};
use minoline_protocol::tbp::{FromBot, ToBot};
use minoline_protocol::text::printable;

use super::player::Player;
use super::search::Search;

const READ_SIZE: usize = 8192;
/// The cause of an error may quote the line, so it is cut to this many characters.
const MAX_CAUSE: usize = 200;

#[derive(Debug, thiserror::Error)]
pub enum BotError {
    #[error("line {line} is not a Tetris Bot Protocol message: {cause}")]
    BadMessage { line: u64, cause: String },
    #[error("cannot use stdin or stdout: {0}")]
    Stdio(#[from] io::Error),
}

/// Plays until it is told to quit, or the frontend goes away. The search keeps `width` positions at
/// each of `depth` pieces.
pub fn serve(width: usize, depth: usize) -> Result<(), BotError> {
    let player = Player::new(Search::new(width, depth));
    match answer_messages(player) {
        Err(BotError::Stdio(error)) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

fn answer_messages(mut player: Player) -> Result<(), BotError> {
    send(&Player::info())?;

    let mut lines = Lines::new(MAX_LINE);
    let mut buffer = [0; READ_SIZE];
    while !lines.has_ended() {
        match io::stdin().read(&mut buffer)? {
            0 => lines.end(),
            count => lines.push(&buffer[..count]),
        }

        while let Some(line) = lines.next_line() {
            let message = parse(line)?;
            if let ToBot::Quit = message {
                return Ok(());
            }
            if let Some(answer) = player.handle(message) {
                send(&answer)?;
            }
        }
    }
    Ok(())
}

fn parse(line: Line) -> Result<ToBot, BotError> {
    let text = line.text.map_err(|error| bad_message(line.number, error))?;
    read_to_bot(text).map_err(|error| bad_message(line.number, error))
}

fn bad_message(line: u64, cause: impl Display) -> BotError {
    BotError::BadMessage { line, cause: printable(&cause.to_string(), MAX_CAUSE) }
}

fn send(message: &FromBot) -> io::Result<()> {
    let mut line = Vec::new();
    write_line(&mut line, message);
    io::stdout().write_all(&line)
}
