//! The client's settings, without their file.

#[path = "../../../../term-client/src/config/control.rs"]
pub mod control;
#[path = "../../../../term-client/src/config/edit.rs"]
pub mod edit;
#[path = "../../../../term-client/src/config/keys.rs"]
pub mod keys;
#[path = "../../../../term-client/src/config/parse.rs"]
pub mod parse;
#[path = "../../../../term-client/src/config/presets.rs"]
pub mod presets;
#[path = "../../../../term-client/src/config/v1/mod.rs"]
pub mod v1;
