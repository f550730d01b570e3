//! Many games of one kind that take their steps together, for programs that learn. They have no rooms and no
//! states: what is observed goes from each game straight into packed arrays. Each part uses only those above it:
//!
//! | Part | Job |
//! |---|---|
//! | `controls` | Which number stands for which key or placement. |
//! | `terms` | What all games of a batch have in common, as `new_batch` asks for it. |
//! | `packing`, `observing` | Numbers as packed arrays; a game as such numbers. |
//! | `recording` | The replay of one episode. |
//! | `slot` | One place in a batch, in which one episode follows the other. |
//! | `work` | A whole batch, and what each command does to it. |

mod controls;
mod observing;
mod packing;
mod recording;
mod slot;
mod terms;
mod work;

pub use recording::Storage;
pub use terms::Terms;
pub use work::{Batch, Order, Work, Worked};
