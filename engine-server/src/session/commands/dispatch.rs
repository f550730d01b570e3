//! Where every command arrives. It is carried out here, or passed on to its room or to a job.

use minoline_protocol::commands::{Command, Request};
use minoline_protocol::messages::{Hello, Message};
use minoline_protocol::types::GameId;

use super::{batches, coaching, history, listing, matches, positions, solo, solving, stored};
use crate::session::agenda::Task;
use crate::session::batch::Order;
use crate::session::ids::ReplyTo;
use crate::session::parts::Parts;
use crate::session::refusal::Refusal;

/// Unless this returns a refusal, it has seen to it that the command gets its one reply.
pub fn dispatch(parts: &mut Parts, hello: &Hello, reply_to: &ReplyTo, request: Request) -> Result<(), Refusal> {
    match request.command {
        Command::Hello(_) => parts.peers.reply(reply_to, Message::Hello(hello.clone())),
        Command::List(asked) => listing::list(parts, reply_to, &asked)?,

        Command::NewGame(asked) => solo::new_game(parts, reply_to, asked)?,
        Command::NewMatch(asked) => matches::new_match(parts, reply_to, asked)?,
        Command::JoinMatch(asked) => matches::join_match(parts, reply_to, &asked)?,

        Command::NewBatch(asked) => batches::new_batch(parts, reply_to, asked)?,
        Command::StepBatch(asked) => batches::order(parts, reply_to, Order::Step(asked))?,
        Command::PeekBatch(asked) => batches::order(parts, reply_to, Order::Peek(asked))?,
        Command::CloseBatch(_) => batches::end_batch(parts, reply_to.peer, Some(reply_to)),

        Command::DecodeFumen(asked) => positions::decode_fumen(parts, reply_to, asked)?,
        Command::ReadPosition(asked) => positions::read_position(parts, reply_to, asked)?,
        Command::Solve(asked) if solving::has_position(&asked) => solving::solve_position(parts, reply_to, &asked)?,
        Command::Drills(asked) => coaching::drills(parts, reply_to, &asked)?,
        Command::DeleteDrills(asked) => coaching::delete_drills(parts, reply_to, &asked)?,
        Command::Answer(asked) => coaching::answer(parts, reply_to, asked),
        Command::Cancel(asked) => parts.long_jobs.cancel(&mut parts.peers, reply_to, asked.job)?,

        Command::Load(asked) => stored::load(parts, reply_to, asked)?,
        Command::Scores(asked) => stored::scores(parts, reply_to, &asked)?,
        Command::Unfinished(_) => stored::unfinished(parts, reply_to),
        Command::Catalog(_) => stored::catalog(parts, reply_to),
        Command::ReadGame(asked) => stored::read_game(parts, reply_to, asked)?,
        Command::ResetLessons(asked) => stored::reset_lessons(parts, reply_to, &asked)?,
        Command::Lessons(asked) => stored::lessons(parts, reply_to, &asked)?,
        Command::ReadOutline(asked) => positions::read_outline(parts, reply_to, asked)?,
        Command::Continue(asked) => stored::continue_game(parts, reply_to, asked),
        Command::OpenReplay(asked) => stored::open_replay(parts, reply_to, asked)?,

        Command::Stats(asked) => history::stats(parts, reply_to, asked)?,
        Command::History(asked) => history::history(parts, reply_to, asked)?,
        Command::Replays(asked) => history::replays(parts, reply_to, &asked)?,
        Command::KeepReplay(asked) => history::keep_replay(parts, reply_to, asked),
        Command::DeleteReplay(asked) => history::delete_replay(parts, reply_to, asked),

        command => pass_to_room(parts, reply_to, request.game, command)?,
    }
    Ok(())
}

/// Every other command is about one game, and takes its turn among the tasks of that game's room.
fn pass_to_room(parts: &mut Parts, reply_to: &ReplyTo, game: Option<GameId>, command: Command) -> Result<(), Refusal> {
    let game = game.or(parts.peers.current_game(reply_to.peer)).ok_or(Refusal::NoCurrentGame)?;
    let at = parts.rooms.find_game(game).ok_or(Refusal::NoGame(game))?;

    // What was due before the command is a delta of its own, which stands even if the command fails.
    if looks_at_the_present(&command) || parts.timers.is_due(at.room, parts.now) {
        parts.agenda.add(at.room, Task::Tick);
    }
    parts.agenda.add(at.room, Task::Command { reply_to: reply_to.clone(), seat: at.seat, command: Box::new(command) });
    Ok(())
}

/// Whether the reply shows a game as it is at this very moment, so that the deltas must have got there.
fn looks_at_the_present(command: &Command) -> bool {
    matches!(
        command,
        Command::Snapshot(_)
            | Command::Verify(_)
            | Command::Placements(_)
            | Command::Save(_)
            | Command::EncodeFumen(_)
            | Command::Solve(_)
            | Command::Hint(_)
            | Command::Fork(_)
            | Command::Reclaim(_)
    )
}
