//! Writes a delta straight from two states.
//!
//! Nearly all that an engine sends is deltas, so they are written by hand: serde would check
//! every field name for escapes each time.

use serde::Serialize;

use super::{Actions, Cells, Clock, Event, Id, Kind, Name, Orientation, Placement, State, Status};

/// A `Message::Delta` whose patch turns `old` into `new`.
pub struct Delta<'a> {
    pub game: u64,
    pub seq: u64,
    pub old: &'a State,
    pub new: &'a State,
    pub events: &'a [Event],
}

impl Delta<'_> {
    pub fn write_push(&self, out: &mut Vec<u8>) {
        self.write_fields(out);
        out.extend_from_slice(b",\"push\":true}\n");
    }

    pub fn write_reply(&self, out: &mut Vec<u8>, id: Option<&Id>, moves: Option<&[Placement]>) {
        self.write_fields(out);
        if let Some(moves) = moves {
            out.extend_from_slice(b",\"moves\":");
            write_json(out, moves);
        }
        if let Some(id) = id {
            out.extend_from_slice(b",\"id\":");
            write_json(out, id);
        }
        out.extend_from_slice(b"}\n");
    }

    fn write_fields(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(b"{\"type\":\"delta\",\"game\":");
        write_json(out, &self.game);
        out.extend_from_slice(b",\"seq\":");
        write_json(out, &self.seq);
        out.extend_from_slice(b",\"patch\":");
        self.new.write_patch(self.old, out);
        out.extend_from_slice(b",\"events\":");
        write_json(out, self.events);
    }
}

pub(super) fn write_json(out: &mut Vec<u8>, value: &(impl Serialize + ?Sized)) {
    serde_json::to_writer(out, value).expect("wire types have string keys");
}

/// Ends an object whose fields were each written with a comma after them.
pub(super) fn close_object(out: &mut Vec<u8>) {
    out.pop_if(|last| *last == b',');
    out.push(b'}');
}

/// A value that can be written as a JSON Merge Patch on an older one.
pub trait Patchable: Serialize {
    /// A merge patch replaces everything but an object whole.
    fn write_patch(&self, _old: &Self, out: &mut Vec<u8>) {
        write_json(out, self);
    }
}

impl Patchable for bool {}
impl Patchable for i8 {}
impl Patchable for u64 {}
impl Patchable for f64 {}
impl Patchable for String {}
impl Patchable for Name {}
impl Patchable for Actions {}
impl Patchable for Clock {}
impl Patchable for Kind {}
impl Patchable for Orientation {}
impl Patchable for Status {}
impl<T: Serialize> Patchable for Vec<T> {}

/// The cells of a piece lie on the board, so x has one digit and y at most two.
impl Patchable for Cells {
    fn write_patch(&self, _old: &Self, out: &mut Vec<u8>) {
        for (before, [x, y]) in b"[,,,".iter().zip(self.map(|cell| cell.map(|number| number as u8))) {
            match y {
                ..10 => out.extend_from_slice(&[*before, b'[', b'0' + x, b',', b'0' + y, b']']),
                _ => out.extend_from_slice(&[*before, b'[', b'0' + x, b',', b'0' + y / 10, b'0' + y % 10, b']']),
            }
        }
        out.push(b']');
    }
}

impl<T: Patchable> Patchable for Option<T> {
    fn write_patch(&self, old: &Self, out: &mut Vec<u8>) {
        match (self, old) {
            (Some(new), Some(old)) => new.write_patch(old, out),
            _ => write_json(out, self),
        }
    }
}

/// A field's name with its quotes and colon.
macro_rules! key {
    (r#type) => {
        "\"type\":"
    };
    (r#match) => {
        "\"match\":"
    };
    ($field:ident) => {
        concat!("\"", stringify!($field), "\":")
    };
}
pub(super) use key;

/// Declares a struct that is patched field by field.
macro_rules! patchable {
    ($(#[$meta:meta])* pub struct $name:ident {
        $($(#[$field_meta:meta])* pub $field:ident: $type:ty,)*
    }) => {
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        $(#[$meta])*
        pub struct $name {
            $($(#[$field_meta])* pub $field: $type,)*
        }

        impl $crate::wire::patch::Patchable for $name {
            fn write_patch(&self, old: &Self, out: &mut Vec<u8>) {
                out.push(b'{');
                $(if self.$field != old.$field {
                    out.extend_from_slice($crate::wire::patch::key!($field).as_bytes());
                    self.$field.write_patch(&old.$field, out);
                    out.push(b',');
                })*
                $crate::wire::patch::close_object(out);
            }
        }
    };
}
pub(super) use patchable;

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::wire::{Envelope, Piece};

    #[test]
    fn a_delta_reads_back_as_the_message_that_serde_would_write() {
        let piece = Piece {
            r#type: Kind::T,
            orientation: Orientation::North,
            x: 1,
            y: 9,
            cells: [[0, 9], [1, 9], [1, 10], [2, 9]],
        };
        let mut old = State {
            piece: Some(Piece { r#type: Kind::I, cells: [[0; 2]; 4], ..piece }),
            hold: Some(Kind::O),
            ..State::default()
        };
        let mut new = State { piece: Some(piece), ..State::default() };
        (old.board.0[0], new.board.0[12]) = (*b"GGGG......", *b"......GGGG");
        let mut line = Vec::new();
        Delta { game: 1, seq: 2, old: &old, new: &new, events: &[Event::Bell] }.write_reply(
            &mut line,
            Some(&Id::Text("a".into())),
            Some(&[]),
        );
        let written: Value = serde_json::from_slice(&line).unwrap();
        let patch = json!({"board": {"0": null, "12": "......GGGG"}, "piece": {"type": "T", "cells": [[0, 9], [1, 9], [1, 10], [2, 9]]}, "hold": null});
        assert_eq!(written["patch"], patch);
        assert_eq!(json!(serde_json::from_slice::<Envelope>(&line).unwrap()), written);
    }
}
