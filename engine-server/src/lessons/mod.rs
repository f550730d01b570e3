//! Puzzles and opener drills. Each is a game file in the crate's folder `lessons`.
//!
//! | Part | Job |
//! |---|---|
//! | `course` | The lessons in their order, and what each file says. |
//! | `dealing` | Finds pieces from which an outline can be built. |
//! | `outline` | Makes a drill of a fumen or of rows of text. |

mod course;
mod dealing;
mod outline;

pub use course::{all_lessons, with_lesson};
pub use dealing::deal_buildable;
pub use outline::read_outline;
