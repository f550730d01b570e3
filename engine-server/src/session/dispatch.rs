//! One command, one reply.

use minoline_protocol::wire::{self, Command, Envelope, Message, Received, Request};

use super::publish::Asker;
use super::refusal::Refusal;
use super::{PeerId, Session, Spot, search, steer};
use crate::formats::save;
use crate::game::Game;

pub enum Reply {
    /// What has changed in a game, and maybe its next placements.
    Delta(Spot, Option<Vec<wire::Placement>>),
    Snapshot(Spot),
    /// A snapshot for a peer that has just sat down or begun to watch, and so needs the whole table.
    Arrival(Spot),
    Other(Box<Message>),
}

impl From<Message> for Reply {
    fn from(message: Message) -> Self {
        Self::Other(Box::new(message))
    }
}

impl Session {
    pub fn handle(&mut self, peer: PeerId, Received { line, id, request, .. }: Received) {
        let reply = request.map_err(Refusal::from).and_then(|request| self.execute(peer, request));
        let message = match reply {
            Ok(Reply::Delta(spot, moves)) => {
                return self.publish(spot.table, Some(&Asker { peer, seat: spot.seat, id, moves }));
            }
            Ok(Reply::Snapshot(spot)) => self.snapshot(spot, None),
            Ok(Reply::Arrival(spot)) => {
                self.push_other_seats(peer, spot);
                self.snapshot(spot, Some(peer))
            }
            Ok(Reply::Other(message)) => *message,
            Err(refusal) => Message::Error { code: refusal.code().into(), message: format!("line {line}: {refusal}") },
        };
        self.peers.send(peer, &Envelope::reply(message, id));
    }

    fn execute(&mut self, peer: PeerId, Request { command, game }: Request) -> Result<Reply, Refusal> {
        Ok(match command {
            Command::Input(_)
            | Command::Press(_)
            | Command::Release(_)
            | Command::Advance(_)
            | Command::Pause(_)
            | Command::Resume(_)
            | Command::SetHandling(_)
            | Command::Forfeit(_)
            | Command::Place(_)
            | Command::Playback(_) => self.steer(peer, game, &command)?,

            Command::Snapshot(_) => Reply::Snapshot(self.look_at(peer, game)?),
            Command::Verify(claim) => {
                let spot = self.look_at(peer, game)?;
                steer::verify(self.game(spot), &claim)?;
                Reply::Snapshot(spot)
            }
            Command::Placements(asked) => {
                let spot = self.look_at(peer, game)?;
                let table = self.table(spot.table);
                if table.is_waiting() {
                    return Err(Refusal::Waiting);
                }
                let moves = search::list(&table.round.games()[spot.seat], asked.paths, asked.results);
                Message::Placements { game: table.game_id(spot.seat), moves }.into()
            }
            Command::Save(_) => {
                let spot = self.look_into(peer, game)?;
                let table = self.table(spot.table);
                let save = save::write(&table.round.games()[spot.seat], &table.seats[spot.seat].player);
                Message::Saved { game: table.game_id(spot.seat), save }.into()
            }

            Command::NewGame(spec) => Reply::Arrival(self.new_game(peer, *spec)?),
            Command::Fork(fork) => {
                let spot = self.look_into(peer, game)?;
                Reply::Arrival(self.fork(peer, spot, &fork)?)
            }
            Command::Load(load) => Reply::Arrival(self.load(peer, &load)?),
            Command::Continue(asked) => Reply::Arrival(self.continue_replay(peer, &asked.replay)?),
            Command::OpenReplay(asked) => self.open_replay(peer, asked)?.map_or(Message::Ok.into(), Reply::Arrival),
            Command::NewMatch(spec) => Reply::Arrival(self.new_match(peer, *spec)?),
            Command::JoinMatch(join) => Reply::Arrival(self.join_match(peer, &join)?),
            Command::Rematch(_) => Reply::Delta(self.rematch(peer, game)?, None),

            Command::Watch(_) => Reply::Arrival(self.watch(peer, game)?),
            Command::Reclaim(reclaim) => Reply::Arrival(self.reclaim(peer, game, &reclaim.secret)?),
            Command::Unwatch(_) => self.unwatch(peer, game).map(|()| Message::Ok)?.into(),
            Command::Close(_) => self.close(peer, game).map(|()| Message::Ok)?.into(),

            Command::Hello(_) => Message::Hello(self.hello.clone()).into(),
            Command::List(list) => self.list(peer, list.notify).into(),
            Command::Scores(asked) => self.scores(&asked)?.into(),
            Command::Unfinished(_) => self.unfinished().into(),
        })
    }

    fn steer(&mut self, peer: PeerId, game: Option<u64>, command: &Command) -> Result<Reply, Refusal> {
        let now = self.now;
        let (spot, mut table) = self.find_own(peer, game)?;
        // What was due before the command is a delta of its own, which stands if the command fails.
        if table.wake_at.is_some_and(|at| at <= now) {
            self.sync(spot.table);
            table = self.table(spot.table);
        }
        table.catch_up(now);
        table.steer(spot.seat, command)?;
        let moves = match command {
            Command::Place(place) if place.placements || place.paths || place.results => {
                Some(search::list(&table.round.games()[spot.seat], place.paths, place.results))
            }
            _ => None,
        };
        Ok(Reply::Delta(spot, moves))
    }

    fn game(&mut self, spot: Spot) -> &Game {
        &self.table(spot.table).round.games()[spot.seat]
    }

    /// Finds anyone's game, with every delta up to this moment sent.
    pub(super) fn look_at(&mut self, peer: PeerId, game: Option<u64>) -> Result<Spot, Refusal> {
        let (spot, _) = self.find(peer, game)?;
        self.sync(spot.table);
        self.fan_out();
        Ok(spot)
    }

    /// As `look_at`, for a command that lays the unseen pieces open.
    fn look_into(&mut self, peer: PeerId, game: Option<u64>) -> Result<Spot, Refusal> {
        let spot = self.look_at(peer, game)?;
        if self.table(spot.table).is_live_match() { Err(Refusal::Hidden) } else { Ok(spot) }
    }
}
