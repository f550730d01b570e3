//! Version 1 of the ticket file. Released clients have written it, so its fields must never change.

use std::io::{self, Read, Write};

use minoline_protocol::types::GameId;
use serde::{Deserialize, Serialize};

const VERSION: u64 = 1;

/// What a ticket says: which game on which engine, and the secret that proves whose game it is.
#[derive(Debug, PartialEq)]
pub struct Claim {
    /// The absolute path of the engine's socket, or the command that reaches the engine.
    pub engine: String,
    pub game: GameId,
    pub secret: String,
}

/// The file is this struct as one JSON object.
#[derive(Serialize, Deserialize)]
struct TicketV1 {
    version: u64,
    engine: String,
    game: u64,
    secret: String,
}

pub fn write(file: impl Write, claim: Claim) -> io::Result<()> {
    let stored = TicketV1 { version: VERSION, engine: claim.engine, game: claim.game.0, secret: claim.secret };
    Ok(serde_json::to_writer(file, &stored)?)
}

/// Returns None if the file is damaged or has another version.
pub fn read(file: impl Read) -> Option<Claim> {
    let stored: TicketV1 = serde_json::from_reader(file).ok()?;
    if stored.version != VERSION {
        return None;
    }
    Some(Claim { engine: stored.engine, game: GameId(stored.game), secret: stored.secret })
}

#[cfg(test)]
mod tests {
    use super::*;

    const RELEASED: &str = r#"{"version":1,"engine":"ssh host minoline connect","game":7,"secret":"5f3a"}"#;

    #[test]
    fn a_released_ticket_is_read_and_written_back_unchanged() {
        let claim = read(RELEASED.as_bytes()).unwrap();
        assert_eq!(claim, Claim { engine: "ssh host minoline connect".into(), game: GameId(7), secret: "5f3a".into() });

        let mut written = Vec::new();
        write(&mut written, claim).unwrap();
        assert_eq!(written, RELEASED.as_bytes());
    }

    #[test]
    fn a_ticket_of_the_second_release_is_read() {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v2/home/tickets");
        let path = std::fs::read_dir(folder).unwrap().next().unwrap().unwrap().path();
        let claim = read(std::fs::File::open(path).unwrap()).unwrap();
        assert_eq!((claim.engine.as_str(), claim.game, claim.secret.len()), ("minoline connect", GameId(1), 32));
    }

    #[test]
    fn a_damaged_or_later_ticket_is_not_read() {
        let later = RELEASED.replace(r#""version":1"#, r#""version":2"#);
        assert_eq!(read(later.as_bytes()), None);
        assert_eq!(read(&RELEASED.as_bytes()[..30]), None);
    }
}
