//! What the engine sends: one reply to each command, and pushes in between.

mod batch;
mod catalog;
mod coach;
mod event;
mod game;
mod hello;
mod history;
mod lessons;
mod lists;
mod message;
mod position;
mod solve;
mod struct_macro;

pub use batch::{Array, Batch, Peeked, Stepped};
pub use catalog::{Catalog, CatalogEntry, Description};
pub use coach::{Advice, Drill, Drills, Line, Mistake, Reviewed, Verdict};
pub use event::{Attack, Bell, Blocked, Clear, Event, GameOver, Garbage, LevelUp, Lock, TakenBack};
pub use game::{Closed, Delta, Features, Placement, PlacementResult, Placements, Saved, Snapshot};
pub use hello::{BotLevel, Hello, ModeDetails, RuleDetails};
pub use history::{ChartPoint, History, PastGame, ReplayResult, Replays, Statistics, StoredReplay, Summary};
pub use lessons::{Lesson, Lessons};
pub use lists::{GameEntry, Games, GamesChanged, MatchEntry, Score, Scores, Unfinished, UnfinishedEntry};
pub use message::{Bye, Done, Envelope, Message, Refusal};
pub use position::{Fumen, Page, Pages, Position, Quiz};
pub use solve::{Job, JobFailed, JobOr, Progress, Solution, Solved};
