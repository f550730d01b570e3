//! The ways in which a game for one player starts.

use minoline_protocol::wire::{Clock, Command, Fork, Load, NewGame, REPLAY_VERSION};

use super::recorder::Recorder;
use super::refusal::Refusal;
use super::table::{Role, Seat, Solo, Table};
use super::{PeerId, Session, Spot, keeping, spec};
use crate::formats::save;
use crate::game::Round;

impl Session {
    pub(super) fn new_game(&mut self, peer: PeerId, spec: NewGame) -> Result<Spot, Refusal> {
        let player = spec::player(spec.player.as_deref())?;
        let mut table = self.solo_table(peer, spec::solo(&spec)?, player, spec.clock)?;
        self.make_room(peer, 1)?;
        if spec.record {
            self.enter_for_ranking(&mut table, &spec);
            self.start_recording(&mut table, spec);
        }
        Ok(self.add_table(peer, table))
    }

    /// A fork leaves the peer's current game as it is, since a search comes back to that.
    pub(super) fn fork(&mut self, peer: PeerId, from: Spot, fork: &Fork) -> Result<Spot, Refusal> {
        let original = self.table(from.table);
        let (mut game, player) = (original.round.games()[from.seat].clone(), original.seats[from.seat].player.clone());
        if fork.seed.is_some() {
            game.reseed(spec::seed(fork.seed)?);
        }
        if fork.practice {
            game.practise();
        }
        let table = self.solo_table(peer, Round::resume(game), player, fork.clock)?;
        self.check_room(1)?;
        let current = self.peers.get(peer).and_then(|peer| peer.current);
        let spot = self.add_table(peer, table);
        if let Some(peer) = self.peers.get(peer) {
            peer.current = current.or(peer.current);
        }
        Ok(spot)
    }

    pub(super) fn load(&mut self, peer: PeerId, load: &Load) -> Result<Spot, Refusal> {
        let (game, player) = save::read(&load.save)?;
        let table = self.solo_table(peer, Round::resume(game), player, load.clock)?;
        self.check_room(1)?;
        Ok(self.add_table(peer, table))
    }

    pub(super) fn solo_table(
        &mut self,
        peer: PeerId,
        round: Round,
        player: String,
        clock: Clock,
    ) -> Result<Table, Refusal> {
        let mut solo = Solo::default();
        if clock == Clock::Realtime && self.peers.get(peer).is_some_and(|peer| peer.on_socket) {
            solo.secret = Some(format!("{:016x}{:016x}", spec::random_bits()?, spec::random_bits()?));
        }
        Ok(Table::new(round, vec![Seat::new(player, Some(peer))], clock, Role::Solo(solo)))
    }

    /// Lets a recorded game rank, if it was played in real time by the plain rules.
    pub(super) fn enter_for_ranking(&mut self, table: &mut Table, spec: &NewGame) {
        let is_plain = spec.setup.is_none() && spec.overrides.is_none();
        if let Role::Solo(solo) = &mut table.role
            && is_plain
            && table.clock == Clock::Realtime
        {
            solo.may_rank = true;
            keeping::look_up_best(table, &mut self.store);
        }
    }

    fn start_recording(&mut self, table: &mut Table, spec: NewGame) {
        let game = &table.round.games()[0];
        let (rules, mode) = (game.description().rules.name.clone(), game.description().mode.name.clone());
        // What was drawn or left to a default is written out, so that the replay stands by itself.
        let first = NewGame {
            version: Some(REPLAY_VERSION),
            rules: Some(rules.clone()),
            mode: Some(mode.clone()),
            clock: Clock::Manual,
            seed: Some(game.description().seed),
            level: Some(game.description().start_level),
            player: Some(table.seats[0].player.clone()),
            handling: game.handling().into(),
            record: false,
            recorded_clock: Some(spec.clock),
            ..spec
        };
        match self.store.create_replay(&format!("{rules}-{mode}")) {
            Ok(file) => {
                table.notes.replay = Some(file.name());
                table
                    .recorder
                    .insert(Recorder::new(&table.round, Some(file)))
                    .open_with(Command::NewGame(Box::new(first)));
            }
            Err(error) => keeping::warn_of_replay(table, &error),
        }
    }
}
