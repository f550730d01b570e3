//! Opening, joining and repeating a match.

use minoline_protocol::wire::{JoinMatch, MAX_EXACT, NewMatch};

use super::recorder::Recorder;
use super::refusal::Refusal;
use super::table::{Match, Notes, Role, Seat, Table};
use super::{PeerId, Session, Spot, spec};
use crate::game::Handling;
use crate::game::{Round, Step};

impl Session {
    pub(super) fn new_match(&mut self, peer: PeerId, spec: NewMatch) -> Result<Spot, Refusal> {
        let plays_both = spec.opponent.is_some();
        if spec.seed.is_some() && !plays_both {
            return Err(Refusal::BadFields(
                "a match takes a `seed` only with `opponent`, because the seed tells every piece",
            ));
        }
        let round = spec::duel(&spec)?;
        let is_like_it = |table: &Table| {
            let is_same_game = table.clock == spec.clock && terms(&table.round) == terms(&round);
            table.is_waiting() && is_same_game && table.seats[0].owner != Some(peer)
        };
        if spec.or_join
            && !plays_both
            && let Some(table) = self.tables.values().find(|table| is_like_it(table))
        {
            return self
                .join_match(peer, &JoinMatch { r#match: table.id, player: spec.player, handling: spec.handling });
        }

        let handling = spec::handling(Handling::default(), &spec.handling)?;
        let first = Seat::new(spec::player(spec.player.as_deref())?, Some(peer));
        let second = Seat::new(spec::player(spec.opponent.as_deref().or(Some("")))?, plays_both.then_some(peer));
        self.make_room(peer, 2)?;
        let (clock, versus) = (spec.clock, Match { spec, waiting: !plays_both, round: 0 });
        let mut table = Table::new(round.clone(), vec![first, second], clock, Role::Match(Box::new(versus)));
        start_round(&mut table, round, [handling, Handling::default()]);
        Ok(self.add_table(peer, table))
    }

    pub(super) fn join_match(&mut self, peer: PeerId, join: &JoinMatch) -> Result<Spot, Refusal> {
        let (player, handling) =
            (spec::player(join.player.as_deref())?, spec::handling(Handling::default(), &join.handling)?);
        let id = join.r#match;
        self.fan_out();
        let table = self.tables.get_mut(&id).filter(|table| table.is_waiting()).ok_or(Refusal::NoMatch(id))?;
        if let Role::Match(versus) = &mut table.role {
            versus.waiting = false;
        }
        table.watchers.remove(&peer);
        table.synced = self.now;
        (table.seats[1].player, table.seats[1].owner) = (player, Some(peer));
        table.impose(1, Step::SetHandling(handling));
        // Its reply brings the newcomer up to date, so it is spared the deltas until then.
        if let Some(peer) = self.peers.get(peer) {
            peer.behind.insert(id);
        }
        self.publish(id, None);
        Ok(self.attend(peer, Spot { table: id, seat: 1 }))
    }

    /// The next round keeps the games' numbers, so players and watchers get it as one more delta.
    pub(super) fn rematch(&mut self, peer: PeerId, game: Option<u64>) -> Result<Spot, Refusal> {
        let now = self.now;
        let (spot, table) = self.find_own(peer, game)?;
        let versus = (table.as_match().filter(|_| table.notes.concluded))
            .ok_or(Refusal::NotAllowed("`rematch` needs a match that is over"))?;
        if table.seats.iter().any(|seat| seat.owner.is_none()) {
            return Err(Refusal::NotAllowed("the opponent has left"));
        }
        let seed = versus.spec.seed.map(|seed| (seed + versus.round) & MAX_EXACT);
        let round = spec::duel(&NewMatch { seed, ..versus.spec.clone() })?;
        table.seats.iter_mut().filter(|seat| seat.owner == Some(peer)).for_each(|seat| seat.wants_rematch = true);
        if table.seats.iter().all(|seat| seat.wants_rematch) {
            let handling = [0, 1].map(|seat| table.round.games()[seat].handling());
            start_round(table, round, handling);
            table.synced = now;
        }
        Ok(spot)
    }
}

/// What two players must agree on.
fn terms(round: &Round) -> (&str, u64, Option<u64>) {
    let options = round.games()[0].description();
    (&options.rules.name, options.start_level, options.piece_limit)
}

fn start_round(table: &mut Table, round: Round, handling: [Handling; 2]) {
    if let Role::Match(versus) = &mut table.role {
        versus.round += 1;
        table.recorder = versus.spec.record.then(|| Recorder::new(&round, None));
    }
    (table.round, table.notes) = (round, Notes::default());
    for (seat, handling) in handling.into_iter().enumerate() {
        (table.seats[seat].allowed_ms, table.seats[seat].wants_rematch) = (0, false);
        table.impose(seat, Step::SetHandling(handling));
    }
}
