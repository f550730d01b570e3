//! Folders that a release wrote in version 1 of the format. Every later release must open them whole, so
//! they are never regenerated. `expected/` has that release's own report on each.

use super::{QUICK_MATCH, assert_replays_verify, json_lines, report};
use crate::support::*;

fn home_with_old_folders() -> Home {
    let home = Home::new();
    home.run(&format!("cp -R '{}'/tests/fixtures/v2/arena/. .", env!("CARGO_MANIFEST_DIR")));
    home
}

#[test]
fn they_report_the_same_games_and_their_replays_verify() {
    let home = home_with_old_folders();
    for (folder, games) in [("matches", 4), ("cheese", 2)] {
        let expected = &json_lines(&home, &format!("expected/{folder}.json"))[0];
        let found = report(&home, &format!("minoline arena --report {folder}"));

        for field in ["games", "draws", "terms", "pairings", "pairs", "score_95", "elo_95"] {
            assert_eq!(found[field], expected[field], "{field} of {folder}");
        }
        for bot in 0..2 {
            for field in ["name", "command", "games", "wins", "losses", "pieces", "attack_per_piece", "mean"] {
                assert_eq!(found["bots"][bot][field], expected["bots"][bot][field], "{field} of {folder}");
            }
        }
        assert_replays_verify(&home, folder, games);
    }
}

#[test]
fn their_bots_may_have_changed_so_a_run_goes_on_beside_them() {
    let home = home_with_old_folders();
    let files = || ["matches/run.json", "matches/games.jsonl"].map(|file| home.read(file));
    let before = files();

    assert_has(&home.fail(&format!("{QUICK_MATCH} --games 6 --out matches")), "another folder with --seed 3");
    assert_eq!(files(), before);

    home.run(&format!("{QUICK_MATCH} --games 2 --seed 3 --out more"));
    let sum = report(&home, "minoline arena --report matches more");
    assert_eq!([&sum["bots"][0]["games"], &sum["bots"][1]["games"]], [6, 6]);
}
