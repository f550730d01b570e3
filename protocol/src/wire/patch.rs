//! Patches: written as a state is brought up to date, and applied to the reader's copy of it.

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::delta::Plain;
use super::{Actions, Cells, Clock, Kind, Name, Orientation, Status, write_json};

/// Changes a value field by field, and writes each change as a field of a JSON Merge Patch.
pub struct Update<'a, T> {
    pub(super) value: &'a mut T,
    pub(super) changes: &'a mut Vec<u8>,
}

impl<'a, T> Update<'a, T> {
    /// `changes` starts afresh, and stays empty if nothing changes.
    pub fn new(value: &'a mut T, changes: &'a mut Vec<u8>) -> Self {
        changes.clear();
        Self { value, changes }
    }

    pub fn so_far(&self) -> &T {
        self.value
    }
}

/// A value that a JSON Merge Patch can change. A patch replaces everything but an object whole.
pub trait Patchable: Clone + PartialEq + Serialize + DeserializeOwned {
    /// Writes the patch that turns `old` into this.
    fn write_patch(&self, _old: &Self, out: &mut Vec<u8>) {
        write_json(out, self);
    }

    fn apply(&mut self, patch: &Value) -> serde_json::Result<()> {
        Self::deserialize(patch).map(|new| *self = new)
    }
}

/// Makes `old` the same as `new`, which differs, and writes that as the field `key` of a patch.
#[inline]
pub(super) fn change<T: Patchable>(key: &str, old: &mut T, new: &T, out: &mut Vec<u8>) {
    write_field(key, old, new, out);
    old.clone_from(new);
}

#[inline]
pub(super) fn write_field<T: Patchable>(key: &str, old: &T, new: &T, out: &mut Vec<u8>) {
    out.extend_from_slice(key.as_bytes());
    new.write_patch(old, out);
    out.push(b',');
}

impl Patchable for bool {}
impl Patchable for u64 {}
impl Patchable for f64 {}
impl Patchable for String {}
impl Patchable for Name {}
impl Patchable for Actions {}
impl Patchable for Clock {}
impl Patchable for Status {}
impl Patchable for Vec<u64> {}

/// These are in nearly every delta.
macro_rules! written_by_hand {
    ($($type:ty),*) => {$(
        impl Patchable for $type {
            fn write_patch(&self, _old: &Self, out: &mut Vec<u8>) {
                self.write(out);
            }
        }
    )*};
}
written_by_hand!(i8, Cells, Kind, Orientation, Vec<Kind>);

impl<T: Patchable> Patchable for Option<T> {
    fn write_patch(&self, old: &Self, out: &mut Vec<u8>) {
        match (self, old) {
            (Some(new), Some(old)) => new.write_patch(old, out),
            _ => write_json(out, self),
        }
    }

    fn apply(&mut self, patch: &Value) -> serde_json::Result<()> {
        match self {
            Some(value) if !patch.is_null() => value.apply(patch),
            _ => Self::deserialize(patch).map(|new| *self = new),
        }
    }
}

/// A field's name on the wire.
macro_rules! name {
    (r#type) => {
        "type"
    };
    (r#match) => {
        "match"
    };
    ($field:ident) => {
        stringify!($field)
    };
}
pub(super) use name;

/// Declares a struct that is patched field by field, and gives its `Update` a method for each.
macro_rules! patchable {
    ($(#[$meta:meta])* pub struct $name:ident {
        $($(#[$field_meta:meta])* pub $field:ident: $type:ty,)*
    }) => {
        #[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
        $(#[$meta])*
        pub struct $name {
            $($(#[$field_meta])* pub $field: $type,)*
        }

        impl Update<'_, $name> {
            $(#[inline]
            pub fn $field(&mut self, new: &$type) {
                if self.value.$field != *new {
                    patch::change(concat!('"', patch::name!($field), "\":"), &mut self.value.$field, new, self.changes);
                }
            })*
        }

        impl Patchable for $name {
            fn write_patch(&self, old: &Self, out: &mut Vec<u8>) {
                out.push(b'{');
                $(if self.$field != old.$field {
                    patch::write_field(concat!('"', patch::name!($field), "\":"), &old.$field, &self.$field, out);
                })*
                super::delta::close(out, b'}');
            }

            fn apply(&mut self, patch: &Value) -> serde_json::Result<()> {
                patch::fields(patch)?.iter().try_for_each(|(name, change)| match name.as_str() {
                    $(patch::name!($field) => self.$field.apply(change),)*
                    _ => Ok(()),
                })
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                patch::read_whole(deserializer)
            }
        }
    };
}
pub(super) use patchable;

/// A whole value is a patch on an empty one.
pub(super) fn read_whole<'de, T: Patchable + Default, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    let mut whole = T::default();
    whole.apply(&Value::deserialize(deserializer)?).map_err(D::Error::custom)?;
    Ok(whole)
}

pub(super) fn fields(patch: &Value) -> serde_json::Result<&serde_json::Map<String, Value>> {
    patch.as_object().ok_or_else(|| serde_json::Error::custom("expected an object"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::wire::{Delta, Envelope, Event, Id, Piece, State};

    #[test]
    fn a_delta_reads_back_as_serde_would_write_it_and_leads_to_the_new_state() {
        let piece = Piece { r#type: Kind::T, x: 1, y: 9, cells: [[0, 9], [1, 9], [1, 10], [2, 9]], ..Piece::default() };
        let mut old = State {
            piece: Some(Piece { r#type: Kind::I, cells: [[0; 2]; 4], ..piece }),
            hold: Some(Kind::O),
            ..State::default()
        };
        let mut new = State { piece: Some(piece), ..State::default() };
        (old.board.0[0], new.board.0[12]) = (*b"GGGG......", *b"......GGGG");

        let (mut updated, mut changes, mut line) = (old.clone(), Vec::new(), Vec::new());
        let mut update = Update::new(&mut updated, &mut changes);
        update.board(&new.board);
        update.piece(&new.piece);
        update.hold(&new.hold);
        update.score(&new.score);
        let delta = Delta { game: 1, seq: 2, changes: &changes, events: &[Event::Bell] };
        delta.write_reply(&mut line, Some(&Id::Text("a".into())), Some(&[]));

        let written: Value = serde_json::from_slice(&line).unwrap();
        let patch = json!({"board": {"0": null, "12": "......GGGG"}, "piece": {"type": "T", "cells": [[0, 9], [1, 9], [1, 10], [2, 9]]}, "hold": null});
        assert_eq!(written["patch"], patch);
        assert_eq!(json!(serde_json::from_slice::<Envelope>(&line).unwrap()), written);
        old.apply(&patch).unwrap();
        assert_eq!([old, updated], [new.clone(), new]);
    }

    #[test]
    fn a_patch_may_have_unknown_fields_but_no_wrong_ones() {
        assert!(State::default().apply(&json!({"later": 1, "stats": {"later": null}})).is_ok());
        for patch in [json!([]), json!({"score": "1"}), json!({"stats": null}), json!({"board": {"40": null}})] {
            assert!(State::default().apply(&patch).is_err(), "{patch}");
        }
    }
}
