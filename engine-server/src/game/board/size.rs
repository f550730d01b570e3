//! The size of the field.

pub const WIDTH: i8 = 10;

/// A player sees the rows below this one.
pub const VISIBLE_ROWS: i8 = 20;

/// The field goes on above the visible rows, because pieces appear there and garbage pushes the stack there.
pub const ROWS: i8 = 40;
