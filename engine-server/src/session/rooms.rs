//! All the rooms, their numbers, and the limit on games.

use std::collections::{BTreeMap, BTreeSet};

use minoline_protocol::types::GameId;

use super::ids::{RoomId, SeatRef};
use super::refusal::Refusal;
use super::room::{NewRoom, Room};
use crate::budget::Charge;

pub struct Rooms {
    all: BTreeMap<RoomId, Box<Room>>,
    /// A game's number is never used again.
    last_game: u64,
    /// The rooms that only wait for their last write. Their games no longer count towards the limit.
    closing: BTreeSet<RoomId>,
    game_count: usize,
    max_games: usize,
}

impl Rooms {
    pub fn new(max_games: usize) -> Self {
        Self { all: BTreeMap::new(), last_game: 0, closing: BTreeSet::new(), game_count: 0, max_games }
    }

    /// Checks that `coming` more games fit, once `going` others have gone.
    pub fn check_limit(&self, coming: usize, going: usize) -> Result<(), Refusal> {
        if self.game_count + coming > self.max_games.saturating_add(going) {
            return Err(Refusal::TooManyGames(self.max_games));
        }
        Ok(())
    }

    pub fn add(&mut self, new_room: NewRoom, charge: Charge) -> RoomId {
        let id = RoomId(self.last_game + 1);
        let room = Room::new(id, new_room, charge);
        self.last_game += room.seats().count() as u64;
        self.game_count += room.seats().count();
        self.all.insert(id, Box::new(room));
        id
    }

    /// Returns false if the room is closing already, or is gone.
    pub fn start_closing(&mut self, id: RoomId) -> bool {
        let Some(room) = self.all.get(&id) else { return false };
        let is_news = self.closing.insert(id);
        if is_news {
            self.game_count -= room.seats().count();
        }
        is_news
    }

    /// Removes a room that is closing.
    pub fn remove(&mut self, id: RoomId) -> Option<Box<Room>> {
        self.closing.remove(&id);
        self.all.remove(&id)
    }

    pub fn get(&self, id: RoomId) -> Option<&Room> {
        self.all.get(&id).map(Box::as_ref)
    }

    pub fn get_mut(&mut self, id: RoomId) -> Option<&mut Room> {
        self.all.get_mut(&id).map(Box::as_mut)
    }

    /// The room of a game that a command is for.
    pub fn room_of(&mut self, at: SeatRef) -> Result<&mut Room, Refusal> {
        self.get_mut(at.room).ok_or(Refusal::NoGame(at.game()))
    }

    /// The rooms from the oldest to the newest.
    pub fn iter(&self) -> impl Iterator<Item = &Room> {
        self.all.values().map(Box::as_ref)
    }

    /// The rooms from `first` on.
    pub fn iter_from(&self, first: RoomId) -> impl Iterator<Item = &Room> {
        self.all.range(first..).map(|(_, room)| room.as_ref())
    }

    pub fn last_id(&self) -> RoomId {
        RoomId(self.last_game)
    }

    pub fn game_count(&self) -> usize {
        self.game_count
    }

    pub fn find_game(&self, game: GameId) -> Option<SeatRef> {
        // Only the last room that starts at or before the game's number can hold it.
        let (&id, room) = self.all.range(..=RoomId(game.0)).next_back()?;
        let seat = (0..room.seats().count()).find(|&seat| id.game(seat) == game)?;
        Some(SeatRef { room: id, seat })
    }
}
