//! A fresh engine for each input, and the checks that several targets make on its games.

use std::time::Duration;

use minoline_engine::Engine;
use minoline_protocol::commands::{
    Advance, Call, Cancel, Input, Load, Place, Placements, Press, Redo, Release, Resume, Retry, Save, Solve,
};
use minoline_protocol::messages::Message;
use minoline_protocol::types::{Action, GameId};
use tempfile::TempDir;

const PIECES_TO_PLACE: usize = 3;
const TIME_TO_SOLVE: Duration = Duration::from_millis(20);
const HOUR_MS: u64 = 3_600_000;

pub struct Sandbox {
    /// The engine comes first, because it still writes to its folder as it is dropped.
    engine: Engine,
    _data_dir: TempDir,
}

impl Sandbox {
    pub fn new() -> Self {
        let data_dir = TempDir::new().expect("a temporary folder can be made");
        Self { engine: Engine::new(data_dir.path()), _data_dir: data_dir }
    }

    /// Carries a command out on the current game. Returns None if it is refused.
    pub fn call<C: Call>(&mut self, command: C) -> Option<C::Reply> {
        self.call_on(None, command)
    }

    pub fn call_on<C: Call>(&mut self, game: Option<GameId>, command: C) -> Option<C::Reply> {
        let result = match game {
            Some(game) => self.engine.call_on(game, command),
            None => self.engine.call(command),
        };
        if let Err(refusal) = &result {
            assert_ne!(refusal.code, "fault", "{refusal}");
        }
        result.ok()
    }

    /// A search may rightly take hours, so it is cancelled after its first moments.
    pub fn solve_briefly(&mut self, game: Option<GameId>, mut solve: Solve) {
        solve.background = true;
        let Some(job) = self.call_on(game, solve).and_then(|reply| reply.job()) else { return };
        if let Some(Message::JobFailed(failed)) = self.engine.next_message(Some(TIME_TO_SOLVE)).map(|push| push.message)
        {
            panic!("{}", failed.message);
        }
        self.call(Cancel::new(job));
    }

    /// Plays the current game on in every way. Any step may be refused, as it is in a game that is over.
    pub fn play_on(&mut self) {
        self.call(Resume::default());
        self.call(Advance::new(20));
        for &action in Action::ALL {
            self.call(Input::tap(action));
        }
        self.call(Redo::default());
        self.call(Retry::default());
        self.check_that_a_save_loads();

        for _ in 0..PIECES_TO_PLACE {
            self.place_a_piece();
            self.call(Advance::new(500));
        }
        self.check_that_a_save_loads();

        self.call(Press::new(Action::Left));
        self.call(Advance::new(1000));
        self.call(Release::new(Action::Left));
        self.call(Advance::new(HOUR_MS));
        self.check_that_a_save_loads();
    }

    /// If the current game can be saved, the save must load. The loaded game becomes the current one.
    pub fn check_that_a_save_loads(&mut self) {
        let Some(saved) = self.call(Save::default()) else { return };
        if let Err(refusal) = self.engine.call(Load::new(saved.save.clone())) {
            assert_eq!(refusal.code, "limit", "the engine refuses its own save: {refusal}\n{}", saved.save);
        }
    }

    fn place_a_piece(&mut self) {
        let Some(placements) = self.call(Placements::default()) else { return };
        if let Some(placement) = placements.moves.last() {
            self.call(Place::new(placement));
        }
    }
}
