//! Between the engine's types and the wire's.

use minoline_protocol::wire;

use crate::game::pace::Handling;
use crate::game::piece::{Kind, Orientation, Piece, Spin};
use crate::game::placements::Placement;
use crate::game::{Action, Event, Outcome};

macro_rules! same_variants {
    ($name:ident: $($variant:ident)*) => {
        impl From<$name> for wire::$name {
            fn from(value: $name) -> Self {
                match value { $($name::$variant => Self::$variant,)* }
            }
        }

        impl From<wire::$name> for $name {
            fn from(value: wire::$name) -> Self {
                match value { $(wire::$name::$variant => Self::$variant,)* }
            }
        }
    };
}

same_variants!(Kind: I O T J L S Z);
same_variants!(Orientation: North East South West);
same_variants!(Spin: None Mini Full);
same_variants!(Action: Left Right SoftDrop HardDrop RotateCw RotateCcw Rotate180 Hold Undo);

impl From<Piece> for wire::Location {
    fn from(Piece { kind, orientation, x, y }: Piece) -> Self {
        Self { r#type: kind.into(), orientation: orientation.into(), x, y }
    }
}

impl From<Piece> for wire::Piece {
    fn from(piece: Piece) -> Self {
        let wire::Location { r#type, orientation, x, y } = piece.into();
        Self { r#type, orientation, x, y, cells: piece.cells() }
    }
}

impl From<Placement> for wire::Move {
    fn from(Placement { hold, piece, spin }: Placement) -> Self {
        Self { location: piece.into(), spin: spin.into(), hold }
    }
}

impl From<Outcome> for wire::Name {
    fn from(outcome: Outcome) -> Self {
        Self::Borrowed(match outcome {
            Outcome::BlockOut => "block_out",
            Outcome::LockOut => "lock_out",
            Outcome::TopOut => "top_out",
            Outcome::Goal => "goal",
            Outcome::TimeUp => "time_up",
            Outcome::PieceLimit => "piece_limit",
            Outcome::Forfeit => "forfeit",
            Outcome::Won => "won",
        })
    }
}

impl From<Event> for wire::Event {
    fn from(event: Event) -> Self {
        match event {
            Event::Lock { piece, spin, finesse_fault } => {
                Self::Lock { location: piece.into(), cells: piece.cells(), spin: spin.into(), finesse_fault }
            }
            Event::Clear { clear, rows, points } => Self::Clear {
                lines: clear.lines as u64,
                rows: (0..wire::ROWS as u8).filter(|y| rows >> y & 1 == 1).collect(),
                spin: clear.spin.into(),
                combo: clear.combo,
                back_to_back: clear.back_to_back,
                perfect: clear.perfect,
                points,
            },
            Event::LevelUp(level) => Self::LevelUp { level },
            Event::Blocked(action) => Self::Blocked { action: action.into() },
            Event::Bell => Self::Bell,
            Event::Attack { cancelled, sent } => Self::Attack { cancelled, sent },
            Event::Garbage(lines) => Self::Garbage { lines },
            Event::Over(outcome) => Self::GameOver { outcome: outcome.into() },
        }
    }
}

impl From<Handling> for wire::Handling {
    fn from(Handling { das_ms, arr_ms, soft_drop_factor }: Handling) -> Self {
        Self {
            das_ms: Some(das_ms.into()),
            arr_ms: Some(arr_ms.into()),
            soft_drop_factor: Some(soft_drop_factor.into()),
        }
    }
}
