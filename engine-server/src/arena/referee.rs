//! Plays two bots against each other for many rounds, with no terminal.

use std::os::fd::BorrowedFd;
use std::time::Instant;

use minoline_protocol::client::{Client, ClientError};
use minoline_protocol::commands::{NewMatch, Rematch};
use minoline_protocol::types::{Clock, GameId, Status};
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::entrant::Entrant;
use super::error::ArenaError;
use super::hosted_bot::HostedBot;
use super::report::{Report, Side};

/// What two bots are to play: one match on the real-time clock, with rematches.
#[derive(Clone, Debug)]
pub struct Contest {
    /// Bot A and bot B.
    pub entrants: [Entrant; 2],
    /// How many rounds they play. The command line and the report call a round a game.
    pub rounds: u64,
    /// A round is drawn when a bot has placed this many pieces.
    pub piece_limit: u64,
    /// The seed of the first round. Each later round takes the next.
    pub seed: Option<u64>,
    /// Whether the engine keeps a replay of each round.
    pub record: bool,
}

/// Plays a contest on the engine behind `client`, and passes a line about each round to `on_progress`.
///
/// It stops early when `interrupt` becomes readable. However it returns, the bots' processes have ended.
pub fn run(
    contest: &Contest,
    client: &mut Client,
    interrupt: BorrowedFd,
    mut on_progress: impl FnMut(&str),
) -> Result<Report, ArenaError> {
    let [a, b] = &contest.entrants;
    let bots = [HostedBot::start(a.clone())?, HostedBot::start(b.clone())?];
    let mut referee = Referee { client, bots, interrupt, first_game: None };
    referee.wait_for_bots()?;

    let mut report = Report::new([
        Side::new(referee.bots[0].name(), a.program.as_argument()),
        Side::new(referee.bots[1].name(), b.program.as_argument()),
    ]);
    let games = referee.start_match(contest)?;
    for round in 1..=contest.rounds {
        if round > 1 {
            referee.start_rematch(games[0])?;
        }
        referee.run_until(|referee| games.iter().all(|&game| referee.is_over(game)))?;

        if let [Some(a), Some(b)] = games.map(|game| referee.client.state(game)) {
            let summary = report.add_round([a, b]);
            on_progress(&format!("game {round} of {}: {summary}", contest.rounds));
        }
    }
    Ok(report)
}

/// The event loop of a contest. Its one connection holds both seats.
struct Referee<'a> {
    client: &'a mut Client,
    bots: [HostedBot; 2],
    interrupt: BorrowedFd<'a>,
    /// The game of bot A, once the match has started.
    first_game: Option<GameId>,
}

impl Referee<'_> {
    /// Opens the match, seats the bots, and returns their games.
    fn start_match(&mut self, contest: &Contest) -> Result<[GameId; 2], ArenaError> {
        let mut new_match = NewMatch::default();
        new_match.clock = Clock::Realtime;
        new_match.seed = contest.seed;
        new_match.player = Some(self.bots[0].name().into());
        new_match.opponent = Some(self.bots[1].name().into());
        new_match.record = contest.record;
        new_match.keep = contest.record;
        new_match.piece_limit = Some(contest.piece_limit);
        let snapshot = self.client.call(new_match)?;
        let Some(versus) = &snapshot.state.r#match else {
            return Err(ClientError::Nonsense("a match with no opponent".into()).into());
        };

        self.first_game = Some(snapshot.game);
        self.bots[0].take_seat(snapshot.game);
        self.bots[1].take_seat(versus.opponent);
        Ok([snapshot.game, versus.opponent])
    }

    fn start_rematch(&mut self, game: GameId) -> Result<(), ArenaError> {
        for bot in &mut self.bots {
            bot.restart_if_failed()?;
        }
        self.wait_for_bots()?;

        // One request is enough, because this connection holds both seats.
        self.client.call_on(game, Rematch::default())?;
        Ok(())
    }

    fn wait_for_bots(&mut self) -> Result<(), ArenaError> {
        self.run_until(|referee| !referee.bots.iter().any(HostedBot::is_starting))
    }

    fn is_over(&self, game: GameId) -> bool {
        self.client.state(game).is_none_or(|state| state.status == Status::Over)
    }

    fn run_until(&mut self, is_done: impl Fn(&Self) -> bool) -> Result<(), ArenaError> {
        loop {
            self.client.receive()?;
            while let Some(envelope) = self.client.take_message() {
                for bot in &mut self.bots {
                    bot.handle_message(&envelope, self.client);
                }
            }
            for seat in self.order_of_play() {
                self.bots[seat].run(self.client)?;
            }

            if is_done(self) {
                return Ok(());
            }
            self.sleep()?;
        }
    }

    /// The order changes with each piece, so that neither bot is always the first to move.
    fn order_of_play(&self) -> [usize; 2] {
        let state = self.first_game.and_then(|game| self.client.state(game));
        let pieces = state.map_or(0, |state| state.pieces);
        if pieces.is_multiple_of(2) { [0, 1] } else { [1, 0] }
    }

    /// Sleeps until the engine or a bot needs attention. Fails if the contest has been interrupted.
    fn sleep(&self) -> Result<(), ArenaError> {
        let engine = self.client.connection();
        let mut readers = vec![engine.reader()];
        let mut writers = Vec::from_iter(engine.blocked_writer());
        for bot in &self.bots {
            readers.extend(bot.reader());
            writers.extend(bot.blocked_writer());
        }
        let mut watched = vec![PollFd::new(&self.interrupt, PollFlags::IN)];
        watched.extend(readers.iter().map(|reader| PollFd::new(reader, PollFlags::IN)));
        watched.extend(writers.iter().map(|writer| PollFd::new(writer, PollFlags::OUT)));

        let deadline = self.bots.iter().filter_map(HostedBot::deadline).min();
        let time_left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        let timeout = time_left.and_then(|time| Timespec::try_from(time).ok());
        // A failure, as when a signal arrives, is only an early wake-up. The next sleep sees the interrupt.
        let _ = poll(&mut watched, timeout.as_ref());

        let is_interrupted = !watched[0].revents().is_empty();
        if is_interrupted { Err(ArenaError::Interrupted) } else { Ok(()) }
    }
}
