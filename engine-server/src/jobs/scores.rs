//! Makes the reply to `scores`.

use minoline_protocol::messages::{Message, Score, Scores};

use crate::formats::scores::{Entry, ScoreList};
use crate::game::Rules;
use crate::store::{ReplayFolder, ScoreStore};
use crate::warnings::join_warnings;

/// A score file that cannot be read gives empty lists and a warning.
pub fn list_scores(scores: &ScoreStore, replays: &ReplayFolder, lists: &[ScoreList]) -> Message {
    let mut warnings = Vec::new();
    let all = scores.entries_near(lists, &mut warnings);
    let rule_sets = Rules::built_in();

    let mut reply = Scores::default();
    reply.warning = join_warnings(&warnings);
    for list in lists {
        let lists_start_level = rule_sets.iter().any(|rules| rules.name == list.rules && rules.lists_start_level());
        for (index, entry) in all.iter().filter(|entry| entry.is_in(list)).enumerate() {
            let mut score = listed_score(entry, index as u64 + 1);
            if lists_start_level && score.start_level.is_none() {
                score.start_level = start_level_in_replay(replays, entry);
            }
            reply.scores.push(score);
        }
    }
    Message::Scores(reply)
}

/// The replay of a ranked game is never pruned, so it still has what the first release did not store.
fn start_level_in_replay(replays: &ReplayFolder, entry: &Entry) -> Option<u64> {
    replays.first_line(entry.replay.as_ref()?)?.level
}

fn listed_score(entry: &Entry, rank: u64) -> Score {
    let mut score = Score::default();
    score.rules = entry.rules.clone();
    score.mode = entry.mode.clone();
    score.length = entry.length;
    score.rank = rank;
    score.player = entry.player.clone();
    score.score = entry.score;
    score.lines = entry.lines;
    score.level = entry.level;
    score.start_level = entry.start_level;
    score.max_combo = entry.max_combo;
    score.pieces = entry.pieces;
    score.time_ms = entry.time_ms;
    score.date = entry.date.clone();
    score.splits_ms = entry.splits_ms.clone();
    score.replay = entry.replay.clone();
    score.chosen_seed = entry.chosen_seed;
    score
}
