//! One game, or the two of a match, on one clock. Every change to a game goes through here.

use super::pace::Handling;
use super::placements::Placement;
use super::time::{MAX_CLOCK_MS, MILLISECOND, Ticks};
use super::{Action, Event, Game, Outcome};

/// Something that a player does. With their times, these are all that a replay needs.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Tap(Action),
    Press(Action),
    Release(Action),
    /// One of the game's `placements`.
    Place(Placement),
    Pause,
    Resume,
    SetHandling(Handling),
    Forfeit(Option<String>),
}

#[derive(Clone)]
pub struct Round {
    pub games: Vec<Game>,
    /// Whole milliseconds that the round has run, its countdown included.
    pub clock_ms: u64,
}

impl Round {
    pub fn new(games: Vec<Game>) -> Self {
        Self { games, clock_ms: 0 }
    }

    /// A round for a game that is already under way.
    pub fn resume(game: Game) -> Self {
        Self { clock_ms: game.now.div_ceil(MILLISECOND), games: vec![game] }
    }

    pub fn forget_events(&mut self) {
        self.games.iter_mut().for_each(|game| game.events.clear());
    }

    /// The games of a round pause and end together, so the first speaks for all.
    pub fn is_running(&self) -> bool {
        self.games[0].is_running()
    }

    pub fn is_over(&self) -> bool {
        self.games[0].outcome().is_some()
    }

    pub fn pieces(&self) -> u64 {
        self.games.iter().map(|game| game.position.tally.pieces).sum()
    }

    /// The caller has checked that the game has the step's action and is in a state to take it.
    pub fn apply(&mut self, seat: usize, step: &Step) {
        let marks = self.event_marks();
        let game = &mut self.games[seat];
        match step {
            Step::Tap(action) => game.tap(*action),
            Step::Press(action) => game.press(*action),
            Step::Release(action) => game.release(*action),
            Step::Place(placement) => game.place(*placement),
            Step::SetHandling(handling) => game.handling = *handling,
            Step::Forfeit(reason) => game.end_with_reason(Outcome::Forfeit, reason.clone()),
            Step::Pause => self.games.iter_mut().for_each(Game::pause),
            Step::Resume => self.games.iter_mut().for_each(|game| game.paused = false),
        }
        self.games.iter_mut().filter(|game| game.is_running()).for_each(Game::run_pace);
        self.link(marks);
    }

    /// Whole milliseconds until a game next changes by itself.
    pub fn until_deadline_ms(&self) -> Option<u64> {
        self.until_deadline().map(|ticks| ticks.div_ceil(MILLISECOND))
    }

    fn until_deadline(&self) -> Option<Ticks> {
        self.games.iter().filter_map(Game::until_deadline).min()
    }

    /// Lets time pass from deadline to deadline, so that it does not matter how it is split.
    pub fn advance(&mut self, ms: u64) {
        let total = ms.min(MAX_CLOCK_MS - self.clock_ms) * MILLISECOND;
        let mut passed = 0;
        while passed < total && self.is_running() {
            let time = self.until_deadline().map_or(total - passed, |time| time.min(total - passed));
            let marks = self.event_marks();
            self.games.iter_mut().for_each(|game| game.pass(time));
            self.link(marks);
            passed += time;
        }
        self.clock_ms += passed.div_ceil(MILLISECOND);
    }

    /// In a match, how many events each game has so far.
    fn event_marks(&self) -> Option<[usize; 2]> {
        <&[Game; 2]>::try_from(&self.games[..]).ok().map(|games| games.each_ref().map(|game| game.events.len()))
    }

    /// Passes on the attacks made since `marks`, and ends both games if one has ended.
    fn link(&mut self, marks: Option<[usize; 2]>) {
        let Some(marks) = marks else { return };
        let outcomes = [0, 1].map(|seat| self.games[seat].outcome());
        for seat in [0, 1] {
            let Ok([game, other]) = self.games.get_disjoint_mut([seat, 1 - seat]) else { return };
            for event in &game.events[marks[seat]..] {
                if let &Event::Attack { sent: lines @ 1.., .. } = event {
                    other.garbage.receive(lines, other.now);
                }
            }
            match (outcomes[seat], outcomes[1 - seat]) {
                (Some(Outcome::PieceLimit), None) => other.end(Outcome::PieceLimit),
                (Some(_), None) => other.end(Outcome::Won),
                _ => {}
            }
        }
    }
}
