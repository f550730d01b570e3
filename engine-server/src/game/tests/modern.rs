use super::*;
use crate::game::piece::{Orientation, Spin};
use crate::game::rules::Scoring;
use crate::game::scoring::{Clear, Streak};
use crate::game::turns::{SRS, Turn};

#[test]
fn a_piece_appears_above_the_field_and_falls_a_row_if_it_can() {
    check("modern", "", "I", &[("", "cells=3,19;4,19;5,19;6,19"), ("999", "y=19"), ("1", "y=18")]);
    check("modern", &rows("....#.....", 20), "T", &[("", "y=20 over=no"), ("drop", "over=LockOut")]);
    check("modern", &rows("....#.....", 21), "T", &[("", "over=BlockOut")]);
    check("modern", &rows("#.........", 19), "JO", &[("left*3 drop", "over=no pieces=1")]);
}

#[test]
fn kicks_are_those_of_srs() {
    use Orientation::*;
    let kicks =
        |kind, from, turn| SRS.tests(kind, from, turn).kicks().iter().map(|kick| kick.offset).collect::<Vec<_>>();
    assert_eq!(kicks(Kind::T, North, Turn::Clockwise), [[0, 0], [-1, 0], [-1, 1], [0, -2], [-1, -2]]);
    assert_eq!(kicks(Kind::J, West, Turn::CounterClockwise), [[0, 0], [-1, 0], [-1, -1], [0, 2], [-1, 2]]);
    assert_eq!(kicks(Kind::I, North, Turn::Clockwise), [[1, 0], [-1, 0], [2, 0], [-1, -1], [2, 2]]);
    assert_eq!(kicks(Kind::I, East, Turn::Clockwise), [[0, -1], [-1, -1], [2, -1], [-1, 1], [2, -2]]);
    assert_eq!(kicks(Kind::I, South, Turn::Clockwise), [[-1, 0], [1, 0], [-2, 0], [1, 1], [-2, -2]]);
    assert_eq!(kicks(Kind::I, West, Turn::Clockwise), [[0, 1], [1, 1], [-2, 1], [1, -1], [-2, 2]]);
    assert_eq!(kicks(Kind::I, East, Turn::Half), [[-1, -1], [0, -1]]);
    assert_eq!(kicks(Kind::S, West, Turn::Half), [[0, 0], [-1, 0], [-1, 2], [-1, 1], [0, 2], [0, 1]]);
    check("modern", "", "O", &[("cw half cw cw", "cells=4,19;4,20;5,19;5,20")]);
    check("modern", "", "T", &[("cw left*4", "x=0"), ("ccw", "x=1")]);
}

#[test]
fn keys_do_not_change_how_fast_a_piece_falls() {
    check("modern", "", "T", &[("400 left 400 cw down 199", "y=18"), ("1", "y=17")]);
    check("modern 5", "", "T", &[("355", "y=19"), ("1", "y=18")]);
    check("modern 18", "", "T", &[("", "y=19"), ("3", "y=17")]);
    check("modern 19", "", "T", &[("", "y=0"), ("499", "pieces=0"), ("1", "pieces=1")]);
}

#[test]
fn the_lock_delay_has_fifteen_resets() {
    check("modern", "", "T", &[("down*19 499", "pieces=0 score=19"), ("1", "pieces=1")]);
    check("modern", "", "T", &[("down*19 400 down 100", "pieces=1")]);
    let wiggle = "499 left 499 right ".repeat(7);
    check("modern", "", "T", &[("down*19", ""), (&wiggle, "pieces=0"), ("left", "pieces=1")]);
    // A refused shift restarts nothing.
    check("modern", "", "T", &[("left*3 down*19 400 left 100", "pieces=1")]);
    // A new lowest row restores every reset.
    let wiggles = "right left ".repeat(6);
    check(
        "modern",
        "...#......",
        "O",
        &[
            ("left down*18", "y=1"),
            (&wiggles.replace("right left", "left right"), ""),
            ("right down", "y=0"),
            (&wiggles, "pieces=0"),
        ],
    );
}

#[test]
fn hold_swaps_once_a_piece() {
    check(
        "modern",
        "",
        "TIO",
        &[("left hold", "piece=I hold=T x=4"), ("hold", "piece=I"), ("drop hold", "piece=T hold=O x=4")],
    );
}

#[test]
fn t_spins_are_judged_by_corners_and_the_last_move() {
    let slot = "
        ...#......
        ###...####
        ####.#####";
    let mut round = start("modern", slot, "T");
    expect(play(&mut round, "cw down*18 cw drop"), "lines=2 spins=1 score=1218");
    assert_eq!(picture(&round.games[0]), "...#......");
    // The same three corners, entered by a fall.
    check("modern", slot, "T", &[("cw drop", "lines=1 spins=0 score=136")]);
    // One front corner: a mini.
    check("modern", ".#########", "T", &[("left*3 down*18 cw drop", "lines=1 spins=1 score=218")]);
    let triple = "
        ##........
        #.........
        #.########
        #..#######
        #.########";
    check("modern", triple, "T", &[("down*16 left*2 cw drop", "lines=3 score=1616")]);
    // The fifth kick makes a full spin of what the corners call a mini.
    let open_front = triple.trim_end_matches("#.########").to_owned() + "#..#######";
    check("modern", &open_front, "T", &[("down*16 left*2 cw drop", "lines=2 score=1216")]);
}

#[test]
fn back_to_back_lasts_through_locks_that_clear_nothing() {
    let mut streak = Streak::default();
    let locks = [(4, Spin::None), (2, Spin::Full), (0, Spin::Full), (4, Spin::None), (1, Spin::Full)];
    let points = locks
        .map(|(lines, spin)| Clear { combo: 0, ..streak.lock(lines, spin, false) }.points(Scoring::Guideline, 1, 1));
    assert_eq!(points, [800, 1800, 400, 1200, 1200]);
    assert!(!streak.lock(1, Spin::None, false).back_to_back && !streak.lock(4, Spin::None, false).back_to_back);
}

#[test]
fn combos_and_perfect_clears_add_points_by_the_level_before() {
    let well = rows("#########.", 12);
    check(
        "modern 2",
        &well,
        "III",
        &[
            ("cw right*4 drop", "score=1634"),
            ("cw right*4 drop", "score=4168"),
            ("cw right*4 drop", "score=13202 level=3"),
        ],
    );
    check("modern", "###....###", "I", &[("drop", "score=938")]);
}

#[test]
fn a_held_key_repeats_after_das_at_arr() {
    check(
        "modern",
        "",
        "T",
        &[("+right", "x=5"), ("166", "x=5"), ("1", "x=6"), ("32", "x=6"), ("1", "x=7"), ("-right 500", "x=7")],
    );
    // The latest direction wins, and the other resumes already charged.
    check("modern", "", "T", &[("+left 300", "x=1"), ("+right 167", "x=3"), ("-right 66", "x=1")]);
    // The charge carries to the next piece. A pause lets go.
    check("modern", "", "TT", &[("+left 300 drop 33", "x=3"), ("pause 5000 resume 500", "x=3 y=19")]);
    check(
        "modern",
        "",
        "T",
        &[("+down", "y=18"), ("100", "y=16 score=3"), ("-down 899", "y=16"), ("1", "y=15 score=3")],
    );
}

#[test]
fn zero_arr_and_an_instant_soft_drop_go_all_the_way_and_keep_the_lock_delay() {
    let mut round = start("modern", "", "TT");
    round.apply(0, &Step::SetHandling(Handling { das_ms: 100, arr_ms: 0, soft_drop_factor: 0 }));
    expect(play(&mut round, "+left 99"), "x=3");
    expect(play(&mut round, "1"), "x=1");
    expect(play(&mut round, "cw"), "x=0");
    expect(play(&mut round, "drop"), "x=1 pieces=1");
    expect(play(&mut round, "-left right*4 +down 499"), "y=0 pieces=1");
}

#[test]
fn extra_presses_are_a_finesse_fault_unless_the_piece_was_soft_dropped() {
    check(
        "modern",
        "",
        "TTTT",
        &[("+left 300 -left drop", "faults=0"), ("left*3 drop", "faults=1"), ("cw*3 down drop", "faults=1")],
    );
}
