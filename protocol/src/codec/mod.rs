//! Between bytes and types: lines, the reading of commands and of bots' messages, and the JSON Schema.

mod bot_messages;
mod field_limits;
mod json;
mod legacy;
pub mod lines;
mod replay_limits;
mod requests;
#[cfg(feature = "schema")]
mod schema;
mod strict;

pub use bot_messages::{BadBotMessage, read_from_bot, read_to_bot};
pub use field_limits::{BATCH_COUNTS, BATCH_MOVES, BOT_LEVELS, MAX_ADVANCE_WITH_BOT_MS, MAX_REVIEW_PIECES};
pub use field_limits::{
    FIELD_HEIGHTS, FIELD_WIDTHS, GARBAGE_CAPS, GARBAGE_DELAYS_MS, GOAL_COUNTS, GOAL_TIMES_MS, LOCK_DELAYS_MS,
    MAX_CLOCK_MS, MAX_COUNTDOWN_MS, MAX_GAME_FILE_BYTES, MAX_NOTE, MAX_PAINTED_CELLS, MAX_PREVIEWS, MAX_QUEUE,
    MAX_REASON, MAX_SETUP_COMBO, MAX_SETUP_PENDING, MAX_TITLE, MESSINESS, MULTIPLIER_AFTER_MS, MULTIPLIER_PER_MINUTE,
    PLAYBACK_SPEEDS, REFILL_ROWS, REFILL_ROWS_AFTER_CLEAR, RISING_GARBAGE_MS, ROWS_PER_SECOND, TIME_COSTS_MS,
};
pub use field_limits::{MAX_CHART_POINTS, PAGE_SIZES};
pub use field_limits::{MAX_FAILURES, MAX_SOLUTIONS, MAX_SOLVE_HEIGHT, MAX_SOLVE_QUEUES};
pub use lines::write_line;
pub use replay_limits::{MAX_REPLAY_BYTES, REPLAY_VERSIONS};
pub use requests::{ParseError, Received, Requests};
#[cfg(feature = "schema")]
pub use schema::schema;
