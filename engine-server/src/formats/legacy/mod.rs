//! Reads what earlier releases stored, and converts it to today's types. Nothing here writes.

pub mod records;
pub mod replay;
pub mod save;
