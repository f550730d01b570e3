//! The ways in which the parts of the session point at rooms, seats and commands.

use minoline_protocol::types::{GameId, MatchId, PeerId, RequestId};

/// A room has the number of its first game. The second game of a match has the next number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RoomId(pub u64);

impl RoomId {
    pub fn game(self, seat: usize) -> GameId {
        GameId(self.0 + seat as u64)
    }

    pub fn as_match(self) -> MatchId {
        MatchId(self.0)
    }
}

/// Where a game is: its room, and its seat there.
#[derive(Clone, Copy, Debug)]
pub struct SeatRef {
    pub room: RoomId,
    pub seat: usize,
}

impl SeatRef {
    pub fn game(self) -> GameId {
        self.room.game(self.seat)
    }
}

/// Who is owed the reply to a command, and what that reply must repeat.
#[derive(Clone, Debug)]
pub struct ReplyTo {
    pub peer: PeerId,
    pub id: Option<RequestId>,
    /// The number of the command's line, which an error names.
    pub line: u64,
}
