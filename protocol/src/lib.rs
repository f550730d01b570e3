//! The JSON-lines protocol of Minoline. It knows no game rule.
//!
//! A frontend keeps a game's state as JSON and applies each delta to it:
//!
//! ```
//! use serde_json::json;
//!
//! let mut state = json!({"score": 0, "hold": "T"});
//! minoline_protocol::merge_patch(&mut state, &json!({"score": 100, "hold": null}));
//! assert_eq!(state, json!({"score": 100}));
//! ```

mod merge;

// Shared by Minoline's own crates, which pin this one exactly. The promise is the JSON, so these
// types gain fields and variants in any release.
#[doc(hidden)]
pub mod lines;
#[doc(hidden)]
pub mod tbp;
#[doc(hidden)]
pub mod text;
#[doc(hidden)]
pub mod wire;

pub use merge::merge_patch;

/// The protocol version that the engine names in `hello`.
pub const VERSION: u64 = 1;
