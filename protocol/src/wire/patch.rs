//! Writes the difference between two states as a JSON Merge Patch, without building a tree.

use serde::{Serialize, Serializer};

use super::{Actions, Cells, Clock, Kind, Name, Orientation, Status};

/// Serializes as the patch that turns `old` into `new`.
pub struct Patch<'a, T> {
    pub old: &'a T,
    pub new: &'a T,
}

impl<T: Patchable> Serialize for Patch<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.new.serialize_patch(self.old, serializer)
    }
}

pub trait Patchable: Serialize {
    /// A merge patch replaces everything but an object whole.
    fn serialize_patch<S: Serializer>(&self, _old: &Self, serializer: S) -> Result<S::Ok, S::Error> {
        self.serialize(serializer)
    }
}

impl Patchable for bool {}
impl Patchable for i8 {}
impl Patchable for u64 {}
impl Patchable for f64 {}
impl Patchable for String {}
impl Patchable for Name {}
impl Patchable for Actions {}
impl Patchable for Cells {}
impl Patchable for Clock {}
impl Patchable for Kind {}
impl Patchable for Orientation {}
impl Patchable for Status {}
impl<T: Serialize> Patchable for Vec<T> {}

impl<T: Patchable> Patchable for Option<T> {
    fn serialize_patch<S: Serializer>(&self, old: &Self, serializer: S) -> Result<S::Ok, S::Error> {
        match (self, old) {
            (Some(new), Some(old)) => new.serialize_patch(old, serializer),
            _ => self.serialize(serializer),
        }
    }
}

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
            fn serialize_patch<S: serde::Serializer>(&self, old: &Self, serializer: S) -> Result<S::Ok, S::Error> {
                use serde::ser::SerializeMap;
                let mut map = serializer.serialize_map(None)?;
                $(if self.$field != old.$field {
                    let name = stringify!($field);
                    let patch = $crate::wire::Patch { old: &old.$field, new: &self.$field };
                    map.serialize_entry(name.strip_prefix("r#").unwrap_or(name), &patch)?;
                })*
                map.end()
            }
        }
    };
}
pub(super) use patchable;
