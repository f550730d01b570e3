//! Finds games on every engine there is, and follows one player from game to game.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use minoline_protocol::client::{Connection, Incoming, Mirror};
use minoline_protocol::commands::{Command, List, Request, Unwatch, Watch};
use minoline_protocol::messages::{GameEntry, Message};
use minoline_protocol::types::{GameId, MatchId, PeerId, RequestId, State, Status};

use crate::draw::game::with_opponent;
use crate::engine::Remote;
use crate::engine::discover::Lookout;
use crate::engine::{self, Listen};
use crate::error::Result;
use crate::wait::Wait;

/// A training run starts games far faster than a list of them is worth reading.
const RELIST_GAP: Duration = Duration::from_millis(100);

/// An engine's number here, and a game's number there.
pub type GameKey = (usize, GameId);

struct Engine {
    number: usize,
    path: Option<PathBuf>,
    connection: Connection,
    mirror: Mirror,
    commands_sent: u64,
    /// None until its first list has come.
    games: Option<Vec<GameEntry>>,
    listed_at: Instant,
    is_list_stale: bool,
}

impl Engine {
    /// The ids count from 1, and `watch --json` prints them in the replies.
    fn send(&mut self, game: Option<GameId>, command: impl Into<Command>) {
        self.commands_sent += 1;
        let mut request = Request::new(game, command);
        request.id = Some(RequestId::Number(self.commands_sent.into()));
        self.connection.send(&request);
    }

    fn ask_for_list(&mut self) {
        let mut list = List::default();
        list.notify = true;
        self.send(None, list);
    }
}

pub struct Watched {
    pub key: GameKey,
    owner: Option<PeerId>,
    pub ending: Option<Ending>,
}

/// The game can no longer be watched.
pub struct Ending {
    pub cause: &'static str,
    last_states: Vec<(GameId, State)>,
    /// The other games there were at that moment. One that starts later is taken up by itself.
    passed_over: Vec<GameKey>,
}

pub struct Spectator {
    engines: Vec<Engine>,
    engines_seen: usize,
    /// None if one engine was named.
    lookout: Option<Lookout>,
    /// The game that the user asked for by number.
    pub wanted: Option<GameId>,
    pub watched: Option<Watched>,
}

impl Spectator {
    pub fn new(remote: &Remote, wanted: Option<GameId>) -> Result<Self> {
        let mut spectator = Self { engines: Vec::new(), engines_seen: 0, lookout: None, wanted, watched: None };
        if remote.is_given() {
            let mut connection = engine::connect(remote, Listen::No)?;
            connection.wait_for_hello()?;
            spectator.add(None, connection);
        } else {
            spectator.lookout = Some(Lookout::new()?);
        }
        Ok(spectator)
    }

    fn add(&mut self, path: Option<PathBuf>, connection: Connection) {
        self.engines_seen += 1;
        let mut engine = Engine {
            number: self.engines_seen,
            path,
            connection,
            mirror: Mirror::default(),
            commands_sent: 0,
            games: None,
            listed_at: Instant::now(),
            is_list_stale: false,
        };
        engine.ask_for_list();
        self.engines.push(engine);
    }

    /// Whether the one engine that was named has ended.
    pub fn is_finished(&self) -> bool {
        self.lookout.is_none() && self.engines.is_empty()
    }

    pub fn add_to<'a>(&'a self, wait: &mut Wait<'a>) {
        self.lookout.iter().for_each(|lookout| lookout.add_to(wait));
        for engine in &self.engines {
            wait.on_connection(&engine.connection);
            wait.until(engine.is_list_stale.then_some(engine.listed_at + RELIST_GAP));
        }
    }

    /// The games on offer: a match once, and no replays. Finished ones count only if there are no others.
    pub fn games(&self) -> Vec<(GameKey, &GameEntry)> {
        let all = self
            .all_games()
            .filter(|(_, entry)| !entry.playback && entry.r#match.is_none_or(|id| id.first_game() == entry.game));
        let (over, live): (Vec<_>, Vec<_>) = all.partition(|(_, entry)| entry.status == Status::Over);
        if live.is_empty() { over } else { live }
    }

    fn all_games(&self) -> impl Iterator<Item = (GameKey, &GameEntry)> {
        self.engines
            .iter()
            .flat_map(|engine| engine.games.iter().flatten().map(|entry| ((engine.number, entry.game), entry)))
    }

    fn entries(&self, number: usize) -> impl Iterator<Item = &GameEntry> {
        self.all_games().filter(move |(key, _)| key.0 == number).map(|(_, entry)| entry)
    }

    /// Who plays a game, or the two who play its match.
    pub fn players(&self, (number, game): GameKey) -> String {
        let playing = self
            .entries(number)
            .filter(|entry| entry.game == game || entry.r#match.map(MatchId::first_game) == Some(game));
        playing.map(|entry| &*entry.player).collect::<Vec<_>>().join(" v ")
    }

    /// What to draw: the watched game and its opponent, or the last that was seen of them.
    pub fn states(&self) -> Vec<(GameId, &State)> {
        match &self.watched {
            Some(Watched { ending: Some(ending), .. }) => {
                ending.last_states.iter().map(|(game, state)| (*game, state)).collect()
            }
            Some(Watched { key: (number, game), .. }) => self
                .engines
                .iter()
                .find(|engine| engine.number == *number)
                .map(|engine| with_opponent(&engine.mirror, *game))
                .unwrap_or_default(),
            None => Vec::new(),
        }
    }

    fn engine(&mut self, number: usize) -> Option<&mut Engine> {
        self.engines.iter_mut().find(|engine| engine.number == number)
    }

    pub fn watch(&mut self, key: GameKey) {
        self.stop_watching();
        let owner = self.entries(key.0).find(|entry| entry.game == key.1).and_then(|entry| entry.owner);
        self.watched = Some(Watched { key, owner, ending: None });
        if let Some(engine) = self.engine(key.0) {
            engine.send(Some(key.1), Watch::default());
        }
    }

    fn stop_watching(&mut self) {
        if let Some(Watched { key: (number, game), .. }) = self.watched.take()
            && let Some(engine) = self.engine(number)
        {
            engine.send(Some(game), Unwatch::default());
            engine.mirror.forget(game);
        }
    }

    /// Takes in what has arrived. Returns the messages that are about the watched game.
    pub fn run(&mut self) -> Vec<Incoming> {
        for path in self.lookout.as_mut().map(Lookout::look).unwrap_or_default() {
            if self.engines.iter().all(|engine| engine.path.as_ref() != Some(&path))
                && let Ok(connection) = Connection::connect(&path)
            {
                self.add(Some(path), connection);
            }
        }
        let mut stream = Vec::new();
        for at in (0..self.engines.len()).rev() {
            let received = self.engines[at].connection.receive();
            let is_alive = received.is_ok();
            for incoming in received.unwrap_or_default() {
                self.engines[at].mirror.apply(&incoming.envelope.message);
                stream.extend(self.hear(at, incoming));
            }
            let engine = &mut self.engines[at];
            if engine.is_list_stale && engine.listed_at.elapsed() >= RELIST_GAP {
                (engine.is_list_stale, engine.listed_at) = (false, Instant::now());
                engine.ask_for_list();
            }
            if !is_alive {
                let number = engine.number;
                self.end("The engine has ended", |watched| watched.0 == number);
                self.engines.remove(at);
            }
        }
        self.follow();
        stream
    }

    fn hear(&mut self, at: usize, incoming: Incoming) -> Option<Incoming> {
        let engine = &mut self.engines[at];
        let number = engine.number;
        let watched = self.watched.as_ref().map(|watched| watched.key).filter(|key| key.0 == number);
        match &incoming.envelope.message {
            Message::Snapshot(_) | Message::Delta(_) | Message::Bye(_) => return watched.map(|_| incoming),
            Message::Closed(closed) => {
                self.end("The game was closed", |watched| watched == (number, closed.game));
                return watched.map(|_| incoming);
            }
            Message::Games(list) => {
                let games = &list.games;
                engine.games = Some(games.clone());
                // It may have gone between the list and the `watch`.
                self.end("The game was closed", |watched| {
                    watched.0 == number && games.iter().all(|entry| entry.game != watched.1)
                });
            }
            Message::GamesChanged(_) => engine.is_list_stale = true,
            _ => {}
        }
        None
    }

    fn end(&mut self, cause: &'static str, applies: impl Fn(GameKey) -> bool) {
        if !self.watched.as_ref().is_some_and(|watched| applies(watched.key)) {
            return;
        }
        let last_states = self.states().into_iter().map(|(game, state)| (game, state.clone())).collect();
        let passed_over = self.games().into_iter().map(|(key, _)| key).collect();
        if let Some(watched) = &mut self.watched {
            watched.ending.get_or_insert(Ending { cause, last_states, passed_over }).cause = cause;
        }
    }

    /// Whether every engine that was found has listed its games.
    pub fn has_listed(&self) -> bool {
        self.engines.iter().all(|engine| engine.games.is_some())
    }

    fn follow(&mut self) {
        let games = self.games();
        let only = games.first().filter(|_| games.len() == 1).map(|&(key, _)| key);
        let next = match (&self.watched, self.wanted) {
            (None, Some(wanted)) => self.all_games().map(|(key, _)| key).find(|key| key.1 == wanted),
            (None, None) => only.filter(|_| self.has_listed()),
            (Some(watched), _) => {
                let is_over = self.states().first().is_some_and(|(_, state)| state.status == Status::Over);
                let is_done = watched.ending.is_some() || is_over;
                let is_next = |(key, entry): &&(GameKey, &GameEntry)| {
                    key.0 == watched.key.0 && key.1 > watched.key.1 && entry.owner == watched.owner
                };
                let is_new =
                    |key: &GameKey| watched.ending.as_ref().is_some_and(|ending| !ending.passed_over.contains(key));
                games.iter().rfind(is_next).map(|&(key, _)| key).filter(|_| is_done).or(only.filter(is_new))
            }
        };
        next.into_iter().for_each(|key| self.watch(key));
    }
}
