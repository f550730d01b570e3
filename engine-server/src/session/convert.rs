//! Between the engine's types and the wire's.

use minoline_protocol::types::{Action, Kind, Orientation, Spin};
use minoline_protocol::wire;

use crate::game::{Board, Event, Handling, Outcome, Piece, Placement};

/// `Into`, for a pair of types that are both the protocol crate's.
pub trait Convert<T> {
    fn convert(self) -> T;
}

macro_rules! same_variants {
    ($name:ident: $($variant:ident)*) => {
        impl Convert<wire::$name> for $name {
            fn convert(self) -> wire::$name {
                #[allow(unreachable_patterns)]
                match self { $($name::$variant => wire::$name::$variant,)* _ => unreachable!() }
            }
        }

        impl Convert<$name> for wire::$name {
            fn convert(self) -> $name {
                match self { $(wire::$name::$variant => $name::$variant,)* }
            }
        }
    };
}

impl From<&Board> for wire::Board {
    fn from(board: &Board) -> Self {
        let mut shown = Self::default();
        for (letters, row) in shown.0.iter_mut().zip(board.to_rows().rows()) {
            *letters = std::array::from_fn(|x| row.cells()[x].letter() as u8);
        }
        shown
    }
}

same_variants!(Kind: I O T J L S Z);
same_variants!(Orientation: North East South West);
same_variants!(Spin: None Mini Full);
same_variants!(Action: Left Right SoftDrop HardDrop RotateCw RotateCcw Rotate180 Hold Undo);

impl From<Piece> for wire::Location {
    fn from(Piece { kind, orientation, x, y }: Piece) -> Self {
        Self { r#type: kind.convert(), orientation: orientation.convert(), x, y }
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
        Self { location: piece.into(), spin: spin.convert(), hold }
    }
}

impl From<Outcome> for wire::Name {
    fn from(outcome: Outcome) -> Self {
        Self::Borrowed(outcome.name())
    }
}

impl From<Event> for wire::Event {
    fn from(event: Event) -> Self {
        match event {
            Event::Lock { piece, spin, finesse_fault } => {
                Self::Lock { location: piece.into(), cells: piece.cells(), spin: spin.convert(), finesse_fault }
            }
            Event::Clear { clear, rows, points } => Self::Clear {
                lines: clear.lines as u64,
                rows: (0..wire::ROWS as u8).filter(|y| rows >> y & 1 == 1).collect(),
                spin: clear.spin.convert(),
                combo: clear.combo,
                back_to_back: clear.back_to_back,
                perfect: clear.perfect,
                points,
            },
            Event::LevelUp(level) => Self::LevelUp { level },
            Event::Blocked(action) => Self::Blocked { action: action.convert() },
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
