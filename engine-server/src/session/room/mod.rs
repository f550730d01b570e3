//! A round with all that surrounds it: who plays, who watches, its clock and what is stored of it.

mod clock;
mod core;
mod persistence;
mod role;
mod seats;
mod view;

pub use self::core::{NewRoom, Room};
pub use persistence::Persistence;
pub use role::{Role, Solo, Versus};
pub use seats::Seat;
