//! Modes and matches.

use super::*;
use crate::game::piece::Spin;
use crate::game::scoring::Clear;

const QUAD: &str = "cw right*4 drop";

#[test]
fn a_sprint_ends_at_forty_lines_with_splits() {
    let mut round = start("modern sprint", &rows("#########.", 12), "III");
    round.games[0].position.tally.lines = 28;
    round.games[0].position.tally.splits = vec![1, 2];
    expect(play(&mut round, &format!("100 {QUAD} 100 {QUAD} 23 {QUAD} 500")), "over=Goal ms=223");
    assert_eq!(round.games[0].position.tally.splits, [1, 2, 100 * MILLISECOND, 223 * MILLISECOND]);
}

#[test]
fn ultra_ends_at_two_minutes_exactly() {
    check("modern ultra", "", "IIIIIII", &[("119999", "over=no"), ("5000", "over=TimeUp ms=120000")]);
}

#[test]
fn dig_starts_on_ten_ragged_rows() {
    let picture = picture(&game("modern dig", "", ""));
    let holes: Vec<_> = picture.split(' ').map(|row| row.match_indices('.').collect::<Vec<_>>()).collect();
    assert_eq!(holes.len(), 10);
    assert!(holes.iter().all(|row| row.len() == 1) && holes.windows(2).all(|pair| pair[0] != pair[1]));
    let mut round = start("modern dig", "", "II");
    round.games[0].position.board = game("modern", &rows("#########.", 5), "").position.board;
    expect(play(&mut round, QUAD), "over=no");
    expect(play(&mut round, QUAD), "over=Goal");
}

#[test]
fn practice_has_no_gravity_and_takes_pieces_back() {
    check(
        "modern practice",
        "###....###",
        "ITO",
        &[
            ("undo 60000", "piece=I y=19"),
            ("drop hold drop", "pieces=2 lines=1 hold=T"),
            ("undo", "piece=T hold=- pieces=1"),
            ("undo", "piece=I score=0 lines=0"),
        ],
    );
}

#[test]
fn attack_follows_the_table() {
    let attack =
        |lines, spin, combo, back_to_back, perfect| Clear { lines, spin, combo, back_to_back, perfect }.attack();
    assert_eq!([1, 2, 3, 4].map(|lines| attack(lines, Spin::None, 0, false, false)), [0, 1, 2, 4]);
    assert_eq!([1, 2, 3].map(|lines| attack(lines, Spin::Full, 0, true, false)), [3, 5, 7]);
    assert_eq!([1, 2].map(|lines| attack(lines, Spin::Mini, 0, false, false)), [0, 1]);
    assert_eq!(
        [1, 2, 5, 7, 9, 11, 12, 30].map(|combo| attack(1, Spin::None, combo, false, false)),
        [0, 1, 2, 3, 4, 4, 5, 5]
    );
    assert_eq!(attack(4, Spin::None, 3, true, true), 10);
}

fn duel(first: &str, second: &str) -> Round {
    Round::new([first, second].map(|board| game("modern versus", board, "IIII")).to_vec())
}

#[test]
fn garbage_waits_half_a_second_and_for_a_lock_that_clears_nothing() {
    let mut round = duel(&rows("#########.", 9), "");
    play_seat(&mut round, 0, QUAD);
    expect(play_seat(&mut round, 1, "499 drop"), "pending=4");
    expect(play_seat(&mut round, 1, "1 drop"), "pending=0");
    let picture = picture(&round.games[1]);
    let rows: Vec<_> = picture.split(' ').collect();
    assert_eq!(rows[..2], ["...IIII..."; 2]);
    assert_eq!((rows[2].matches('#').count(), &rows[2..]), (9, &[rows[2]; 4][..]));
}

#[test]
fn an_attack_cancels_pending_lines_before_it_sends() {
    let mut round = duel(&rows("#########.", 3), &format!("#......... {}", rows("#########.", 4)));
    expect(play_seat(&mut round, 0, QUAD), "lines=3");
    expect(&round.games[1], "pending=2");
    expect(play_seat(&mut round, 1, &format!("600 {QUAD}")), "pending=0");
    expect(&round.games[0], "pending=2");
}

#[test]
fn garbage_can_top_a_player_out_and_the_other_wins() {
    let mut round = duel(&rows("#########.", 5), &rows("#.........", 38));
    play_seat(&mut round, 0, QUAD);
    expect(play_seat(&mut round, 1, "500 drop"), "over=TopOut");
    expect(&round.games[0], "over=Won");
}

#[test]
fn two_players_who_top_out_together_both_lose() {
    let mut round = duel("", "");
    round.advance(10_000_000);
    assert!(round.games.iter().all(|game| game.outcome().is_some_and(|outcome| outcome.is_top_out())));
}
