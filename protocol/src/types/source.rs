//! Where a stored game came from.

use serde::{Deserialize, Serialize};

/// Where a stored game came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the manual's page on stored files describes them")]
pub enum Source {
    Played,
    Scripted,
    Training,
    Imported,
}

impl Source {
    /// Every source.
    pub const ALL: &[Self] = &[Self::Played, Self::Scripted, Self::Training, Self::Imported];

    /// The name that it has in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Played => "played",
            Self::Scripted => "scripted",
            Self::Training => "training",
            Self::Imported => "imported",
        }
    }
}
