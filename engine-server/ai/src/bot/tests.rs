//! Tests of what the bot knows, finds and plays.

use minoline_game::{Game, Outcome, Placement, Round, Step};
use minoline_protocol::types::{Kind, Spin};
use serde_json::{Value, json};

use super::upcoming::Wait;
use super::*;

fn round(mut options: Value) -> Round {
    options["overrides"]["gravity"] = json!(false);
    Round::endless(&serde_json::from_value(options).unwrap(), 1).unwrap()
}

/// Reads rows that are drawn with the top one first.
fn board(picture: &str) -> Value {
    picture.split_whitespace().rev().enumerate().map(|(y, row)| (y.to_string(), json!(row))).collect()
}

fn kinds(letters: &str) -> Vec<Kind> {
    letters.chars().map(|letter| serde_json::from_value(json!(letter)).unwrap()).collect()
}

fn search_of(game: &Game, nodes: u64) -> Search {
    let terms = BotTerms::of(game, USUAL_PACE_MS);
    let mut search = Search::new(terms, &Weights::default(), Situation::of(game), MAX_DEPTH);
    search.work_until(nodes);
    search
}

/// Fails unless the game has this move.
fn play(round: &mut Round, placement: Placement) {
    let placements = round.games()[0].placements();
    let legal = placements.iter().find(|legal| legal.hold == placement.hold && legal.locks_like(&placement));
    round.apply(0, &Step::Place(*legal.expect("the bot's move is legal")));
}

fn play_to_the_end(options: Value, level: u64) -> Game {
    let mut round = round(options);
    while round.is_running() {
        let game = &round.games()[0];
        let decision = Level::numbered(level).decide(BotTerms::of(game, USUAL_PACE_MS), Situation::of(game), None);
        play(&mut round, decision.moves[0]);
    }
    round.games()[0].clone()
}

#[test]
fn the_built_in_weights_are_written_as_they_were_read() {
    for skill in Skill::ALL {
        let network = Weights::default().network(skill);
        let file = write_weights(skill, &network);
        assert!(file.len() <= MAX_FILE_BYTES);
        assert_eq!(read_weights(&file), Ok((skill, Network::clone(&network))));
        assert_eq!(read_weights(&file[..file.len() - 1]), Err(BadWeights::WrongLength));
    }
    assert_eq!(read_weights(b"minoline-weights 99 versus\n"), Err(BadWeights::OtherVersion));
    assert_eq!(read_weights(b"holes = -4\n"), Err(BadWeights::NotWeights));
}

#[test]
fn moves_that_are_judged_together_have_the_values_that_each_has_alone() {
    let rows = board("GGG....... GG...GGGGG GGG.GGGGGG GGGG.GGGGG");
    let round = round(json!({"setup": {"board": rows, "queue": "TSIO"}, "overrides": {"move_cost_ms": 30}}));
    let Situation { mut position, upcoming, .. } = Situation::of(&round.games()[0]);
    position.pending = 3;
    position.forecast.add(2, 4);

    for objective in [Objective::Versus, Objective::Dig, Objective::Points, Objective::Lines, Objective::Combo] {
        let terms = BotTerms { objective, ..BotTerms::of(&round.games()[0], USUAL_PACE_MS) };
        let judge = Judge { network: Weights::default().network(Skill::needed_for(&terms)), terms };
        let moves = judge.moves(&position, &upcoming, true);
        assert!(moves.iter().any(|(placement, _)| placement.spin != Spin::None));
        for (placement, value) in moves {
            assert_eq!(value, judge.of_move(&position, &upcoming, placement), "{objective:?} {placement:?}");
        }
    }
}

#[test]
fn the_bag_is_followed_forwards_and_backwards() {
    let mut upcoming = Upcoming::new(kinds("IOTJL"), Some(&kinds("SZ")));
    assert_eq!((upcoming.wait_for(Kind::T), upcoming.wait_for(Kind::S)), (Wait::Known(2), Wait::Expected(6)));

    let before = upcoming.clone();
    upcoming.reveal(Kind::Z);
    assert_eq!(upcoming.possible_next(), [Kind::S]);
    upcoming.reveal(Kind::S);
    assert_eq!(upcoming.possible_next(), Kind::ALL);
    assert_eq!(upcoming.seeing(5), before);

    upcoming.reveal(Kind::I);
    upcoming.reveal(Kind::I);
    assert!(!upcoming.has_bag());
}

#[test]
fn the_bot_foresees_its_game_exactly() {
    for rules in ["modern", "jetris"] {
        let mut round = round(json!({"rules": rules, "goal": {"garbage": 10}, "steady_level": true}));
        let mut search = search_of(&round.games()[0], 1);
        while round.is_running() {
            search.work_until(300);
            let best = search.lines(1)[0].moves[0];
            play(&mut round, best);
            search.advance(best);

            let seen = Situation::of(&round.games()[0]);
            assert_eq!(search.root().position, seen.position);
            for &kind in &seen.upcoming.known[search.root().upcoming.known.len().min(seen.upcoming.known.len())..] {
                search.reveal(kind);
            }
            assert!(round.is_over() || search.root().upcoming == seen.upcoming);
        }
        assert_eq!(round.games()[0].outcome(), Some(Outcome::Goal));
    }
}

#[test]
fn every_line_can_be_played_and_starts_with_another_move() {
    let start = round(json!({"setup": {"hold": "I"}}));
    let lines = search_of(&start.games()[0], 5000).lines(usize::MAX);

    assert_eq!(lines.len(), start.games()[0].placements().len());
    assert_eq!(lines[0].moves.len(), 6);
    for (rank, line) in lines.iter().enumerate() {
        assert!(lines[..rank].iter().all(|better| better.moves[0] != line.moves[0]));
        let mut round = start.clone();
        for &placement in &line.moves {
            play(&mut round, placement);
        }
    }
}

#[test]
fn what_was_found_beyond_a_move_is_kept() {
    let mut search = search_of(&round(json!({})).games()[0], 5000);
    let best = search.lines(1).remove(0);
    search.advance(best.moves[0]);

    assert_eq!(search.nodes(), 0);
    assert_eq!(search.lines(1)[0].moves, best.moves[1..]);

    search.work();
    let Situation { position, upcoming, .. } = search.root();
    let terms = BotTerms::of(&round(json!({})).games()[0], USUAL_PACE_MS);
    assert_eq!(search.lines(usize::MAX).len(), position.moves(&upcoming.known, true, &terms).len());
}

#[test]
fn it_takes_a_spin_and_a_perfect_clear() {
    let slot = board("JJ........  J...ZZZZZZ  JJ.ZZZZZZZ");
    let spinning = round(json!({"setup": {"board": slot, "queue": "TOSZJL"}, "overrides": {"hold": false}}));
    assert_eq!(search_of(&spinning.games()[0], 2000).lines(1)[0].moves[0].spin, Spin::Full);

    let mut clearing = round(json!({"setup": {"board": board("JJJJJJ....  JJJJJJ...."), "queue": "OOSZSZ"}}));
    for _ in 0..2 {
        let best = search_of(&clearing.games()[0], 2000).lines(1)[0].moves[0];
        play(&mut clearing, best);
    }
    assert_eq!(clearing.games()[0].tally().perfect_clears, 1);
}

#[test]
fn it_holds_back_garbage_that_would_top_it_out() {
    let stack = board(&format!("JJJJJJJ... {}", "JJJJ.JJJJJ ".repeat(10)));
    let mut round = round(json!({"setup": {"board": stack, "queue": "OSZSZO", "hold": "J", "pending": 12}}));
    let best = search_of(&round.games()[0], 2000).lines(1)[0].moves[0];
    play(&mut round, best);

    assert_eq!(round.games()[0].tally().lines, 1);
}

/// Returns a game whose first piece can clear the whole board, for an attack of ten lines.
fn with_quad_ready(mut options: Value) -> Game {
    options["setup"]["board"] = board(&"JJJJJJJJJ. ".repeat(4));
    options["setup"]["queue"] = json!("ILJTOS");
    options["overrides"]["hold"] = json!(false);
    round(options).games()[0].clone()
}

fn quad_in(game: &Game) -> Placement {
    game.placements().into_iter().find(|placement| placement.piece.cells().iter().all(|&[x, _]| x == 9)).unwrap()
}

#[test]
fn it_foresees_what_its_opponent_sends_and_when() {
    // The opponent's pending lines and pieces, the bot's own pieces, and the lines that come with its next moves.
    let cases = [(0, 9, 9, [10, 0]), (3, 9, 9, [7, 0]), (0, 9, 19, [0, 10]), (0, 19, 9, [10, 0])];
    for (pending, their_pieces, own_pieces, expected) in cases {
        let game = with_quad_ready(json!({"setup": {"pending": pending}}));
        let opponent = Opponent::new(Situation::of(&game), their_pieces, own_pieces);
        let forecast = opponent.forecast(&BotTerms::of(&game, USUAL_PACE_MS), &Weights::default(), 6000);
        assert_eq!([0, 1].map(|moves| forecast.after(moves)), expected, "{pending}, {their_pieces}, {own_pieces}");
    }
}

#[test]
fn a_foreseen_attack_waits_once_it_is_made_and_is_weakened_by_the_bots_own() {
    let game = with_quad_ready(json!({}));
    let mut situation = Situation::of(&game);
    for (moves, lines) in [(1, 2), (2, 11), (3, 6)] {
        situation.position.forecast.add(moves, lines);
    }
    assert_eq!(situation.play(quad_in(&game), &BotTerms::of(&game, USUAL_PACE_MS)).sent, 10);

    let BotPosition { pending, forecast, .. } = situation.position;
    assert_eq!((pending, forecast.after(0), forecast.after(1)), (2, 1, 6));
}

#[test]
fn it_cancels_by_the_multiplier_and_counts_its_gain_without() {
    let play_quad = |multiplier: f64| {
        let game = with_quad_ready(json!({"setup": {"pending": 16}, "overrides": {"multiplier": multiplier}}));
        let mut situation = Situation::of(&game);
        let gain = situation.play(quad_in(&game), &BotTerms::of(&game, USUAL_PACE_MS));
        (situation.position.pending, gain.sent, gain.earned)
    };
    let earned = 10.0 - USUAL_ATTACK;
    assert_eq!([1.0, 1.5, 2.0].map(play_quad), [(6, 0, earned), (1, 0, earned), (0, 4, earned)]);
    assert_eq!(play_quad(0.0), (16, 0, -USUAL_ATTACK));
}

#[test]
fn a_digger_has_not_won_while_garbage_is_still_to_rise() {
    let game = round(json!({"goal": {"garbage": 20}, "overrides": {"refill_rows": 2}})).games()[0].clone();
    let terms = BotTerms::of(&game, USUAL_PACE_MS);
    let position = Situation::of(&game).position;
    assert_eq!((position.garbage_rows, position.garbage_left), (2, 20));

    let dug_out = BotPosition { garbage_rows: 0, garbage_left: 18, ..position };
    assert!(dug_out.is_finished(&terms) && !dug_out.is_won(&terms));
}

#[test]
fn it_plays_every_rule_set_and_a_narrow_field() {
    let narrow = json!({"overrides": {"width": 6, "height": 16}});
    for mut options in [json!({"rules": "jetris"}), json!({"rules": "gerbtris"}), json!({"rules": "classic"}), narrow] {
        options["piece_limit"] = json!(100);
        assert_eq!(play_to_the_end(options.clone(), 7).outcome(), Some(Outcome::PieceLimit), "{options}");
    }
}

#[test]
fn a_higher_level_attacks_more() {
    let attack = |level| play_to_the_end(json!({"piece_limit": 150}), level).tally().attack;
    let [beginner, middling, strong] = [1, 4, 8].map(attack);
    assert!(beginner < middling && middling < strong, "{beginner}, {middling}, {strong}");
}

#[test]
fn a_low_level_hesitates_and_keeps_its_pace_on_average() {
    for number in [1, 3, 6] {
        let level = Level::numbered(number);
        let mut round = round(json!({"piece_limit": 300}));
        let mut waits = Vec::new();
        while round.is_running() {
            let game = &round.games()[0];
            let decision = level.decide(BotTerms::of(game, level.pace_ms()), Situation::of(game), None);
            waits.push(decision.wait_ms);
            play(&mut round, decision.moves[0]);
        }

        let mean = waits.iter().sum::<u64>() / waits.len() as u64;
        assert!(mean.abs_diff(level.pace_ms()) < level.pace_ms() / 7, "level {number} takes {mean} ms");
        assert!(*waits.iter().max().unwrap() > 2 * waits.iter().min().unwrap());
    }
}

#[test]
fn bots_act_in_the_order_of_their_times_however_the_time_is_split() {
    struct Ticker {
        name: char,
        pace_ms: u64,
        due_ms: u64,
    }
    for spans in [&[650][..], &[200, 0, 399, 51], &[1; 650]] {
        let mut round = round(json!({}));
        let mut bots = [('a', 300), ('b', 200)].map(|(name, pace_ms)| Ticker { name, pace_ms, due_ms: pace_ms });
        let mut acts = Vec::new();
        for &ms in spans {
            let until_due_ms = |bot: &Ticker, round: &Round| Some(bot.due_ms - round.clock_ms());
            let left_ms = play_for(&mut round, &mut bots, ms, until_due_ms, |bot, round| {
                acts.push((bot.name, round.clock_ms()));
                bot.due_ms += bot.pace_ms;
            });
            assert_eq!(left_ms, 0);
        }
        assert_eq!(acts, [('b', 200), ('a', 300), ('b', 400), ('a', 600), ('b', 600)]);
        assert_eq!(round.clock_ms(), 650);
    }
}

#[test]
fn time_stops_for_a_bot_that_has_yet_to_think() {
    let mut round = round(json!({}));
    let mut waits_ms = [Some(500), Some(100)];
    let left_ms = play_for(&mut round, &mut waits_ms, 1000, |&wait_ms, _| wait_ms, |wait_ms, _| *wait_ms = None);
    assert_eq!((round.clock_ms(), left_ms), (100, 900));
}
