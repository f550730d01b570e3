//! Which games a score list holds, and in what order.
//!
//! Games on a chosen seed are counted apart from the others, so that they push none of those out.

use std::collections::HashMap;

use crate::formats::scores::Entry;
use crate::game::Measure;

/// A list keeps this many of its best games, whoever played them.
const BEST_KEPT: usize = 100;
/// It also keeps this many of each player's own best.
const KEPT_OF_EACH_PLAYER: usize = 10;
/// Names cost nothing to make up, so a list of this length takes a new player only among its best games.
const CROWDED_LENGTH: usize = 2000;

/// What became of a game that was offered to a list. An index counts from 0.
#[derive(Debug, PartialEq)]
pub enum Entered {
    At(usize),
    /// The list has not changed, because the game was in it already.
    Before(usize),
    No,
}

/// Enters a game in `list`, which stands best first, and drops the games that no longer belong there.
pub fn enter(list: &mut Vec<Entry>, new: Entry, measure: Measure) -> Entered {
    // An engine that is killed just after it ranked a game leaves that game to be finished again.
    if new.replay.is_some()
        && let Some(index) = list.iter().position(|old| old.replay == new.replay)
    {
        if !beats(&new, &list[index], measure) {
            return Entered::Before(index);
        }
        list.remove(index);
    }

    let index = list.iter().position(|old| beats(&new, old, measure)).unwrap_or(list.len());
    let is_crowded_out = list.len() >= CROWDED_LENGTH && list.iter().all(|old| old.player != new.player);
    if is_crowded_out && index >= BEST_KEPT {
        return Entered::No;
    }

    let worse = list.split_off(index);
    let mut places = Places::default();
    for better in list.iter() {
        places.take(better);
    }
    if !places.take(&new) {
        list.extend(worse);
        return Entered::No;
    }

    list.push(new);
    for entry in worse {
        if places.take(&entry) {
            list.push(entry);
        }
    }
    Entered::At(index)
}

/// A tie goes to the older game.
fn beats(new: &Entry, old: &Entry, measure: Measure) -> bool {
    match measure {
        Measure::Score => new.score > old.score,
        Measure::Time => new.time_ms < old.time_ms,
        Measure::Survival => new.time_ms > old.time_ms,
        Measure::Combo => new.max_combo > old.max_combo,
    }
}

/// Counts the games of a list, from the best down.
#[derive(Default)]
struct Places {
    drawn_seeds: Counts,
    chosen_seeds: Counts,
}

#[derive(Default)]
struct Counts {
    all: usize,
    by_player: HashMap<String, usize>,
}

impl Places {
    /// Counts the next game, and returns whether the list has a place for it.
    fn take(&mut self, entry: &Entry) -> bool {
        let counts = if entry.chosen_seed { &mut self.chosen_seeds } else { &mut self.drawn_seeds };
        let of_player = counts.by_player.entry(entry.player.clone()).or_default();
        *of_player += 1;
        counts.all += 1;
        counts.all <= BEST_KEPT || *of_player <= KEPT_OF_EACH_PLAYER
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn game(player: &str, score: u64) -> Entry {
        Entry { player: player.into(), score, ..Entry::default() }
    }

    fn scores_of(list: &[Entry], player: &str) -> Vec<u64> {
        list.iter().filter(|entry| entry.player == player).map(|entry| entry.score).collect()
    }

    #[test]
    fn each_player_keeps_their_own_best_games() {
        let mut list = Vec::new();
        for score in 1..=12 {
            enter(&mut list, game("ann", score), Measure::Score);
        }
        for score in 1000..1300 {
            enter(&mut list, game("script", score), Measure::Score);
        }
        assert_eq!(scores_of(&list, "ann"), [12, 11, 10, 9, 8, 7, 6, 5, 4, 3]);
        assert_eq!(scores_of(&list, "script").len(), BEST_KEPT);

        assert_eq!(enter(&mut list, game("ann", 2), Measure::Score), Entered::No);
        assert_eq!(enter(&mut list, game("ann", 13), Measure::Score), Entered::At(BEST_KEPT));
        assert_eq!(enter(&mut list, game("bob", 1), Measure::Score), Entered::At(BEST_KEPT + KEPT_OF_EACH_PLAYER));
    }

    #[test]
    fn chosen_seeds_push_out_no_other_game() {
        let mut list: Vec<_> = (0..BEST_KEPT).map(|_| game("ann", 1)).collect();
        for score in 1000..1300 {
            enter(&mut list, Entry { chosen_seed: true, ..game("ann", score) }, Measure::Score);
        }
        assert_eq!(list.iter().filter(|entry| !entry.chosen_seed).count(), BEST_KEPT);
        assert_eq!(list.len(), 2 * BEST_KEPT);
    }

    #[test]
    fn a_crowded_list_takes_a_new_player_only_among_the_best() {
        let mut list: Vec<_> = (0..CROWDED_LENGTH).map(|number| game(&number.to_string(), 5)).collect();
        assert_eq!(enter(&mut list, game("new", 4), Measure::Score), Entered::No);
        assert_eq!(enter(&mut list, game("7", 4), Measure::Score), Entered::At(CROWDED_LENGTH));
        assert_eq!(enter(&mut list, game("new", 6), Measure::Score), Entered::At(0));
        assert_eq!(list.len(), CROWDED_LENGTH + 2);
    }
}
