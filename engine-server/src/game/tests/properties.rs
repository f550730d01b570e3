use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::game::field::Field;
use crate::game::paths::Paths;
use crate::game::perft::perft;
use crate::game::{Event, Phase};

const SPECS: [&str; 7] = ["modern", "modern", "modern 12", "modern 20", "jetris", "gerbtris", "classic 9"];

/// Ragged stacks of any height, full of overhangs.
fn boards() -> impl Strategy<Value = String> {
    let row = |density| prop::collection::vec(prop::bool::weighted(density), 10);
    let rows = (0.1..0.6).prop_flat_map(move |density| prop::collection::vec(row(density), 0..20));
    rows.prop_map(|rows| {
        let draw = |row: &Vec<bool>| row.iter().map(|&filled| if filled { '#' } else { '.' }).collect::<String>();
        rows.iter().filter(|row| row.contains(&false)).map(draw).collect::<Vec<_>>().join(" ")
    })
}

fn scripts(words: &'static [&'static str], most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(words), 0..most).prop_map(|words| words.join(" "))
}

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(config(600))]

    #[test]
    fn placements_are_just_what_keys_can_reach(
        spec in prop::sample::select(&SPECS[..]),
        board in boards(),
        queue in "[TTTIOJLSZ]{2}",
        script in scripts(&["left", "right", "cw", "down*4", "left right left right"], 9),
    ) {
        let mut round = start(spec, &board, &queue);
        let game = play(&mut round, &script).clone();
        let placements = game.placements();
        if let Phase::Falling(falling) = game.phase {
            let searched = Paths::search(game.field(), falling, &game.physics()).count();
            prop_assert_eq!(placements.iter().filter(|placement| !placement.hold).count(), searched);
        }
        for (placement, path) in placements.iter().zip(game.paths(&placements)) {
            let mut played = Round::new(vec![game.clone()]);
            path.unwrap().into_iter().for_each(|action| played.apply(0, &Step::Tap(action)));
            let lock = |game: &Game| game.events.iter().rev().find_map(|event| match event {
                Event::Lock { piece, spin, .. } => Some((piece.footprint(), *spin)),
                _ => None,
            });
            let (played, placed) = (&played.games[0], &game.after(*placement));
            prop_assert_eq!((lock(played), picture(played)), (lock(placed), picture(placed)), "{:?}", placement);
            prop_assert_eq!(played.outcome(), placed.outcome());
        }
    }
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn time_splits_freely(
        spec in prop::sample::select(&SPECS[..]),
        (das_ms, arr_ms, soft_drop_factor) in (0..200_u16, prop::sample::select(&[0, 1, 33][..]), prop::sample::select(&[0, 1, 20, 9999][..])),
        script in scripts(&["+left", "-left", "+right", "-right", "+down", "-down", "cw", "pause 3 resume", "17", "170", "1000"], 40),
    ) {
        let mut whole = start(spec, "", "");
        whole.apply(0, &Step::SetHandling(Handling { das_ms, arr_ms, soft_drop_factor }));
        let mut split = whole.clone();
        play(&mut whole, &script);
        for word in script.split(' ') {
            play(&mut split, &word.parse().map_or(word.into(), |ms: u64| format!("1*{ms}")));
        }
        let state = |round: &Round| (serde_json::to_string(&round.games[0]).unwrap(), round.games[0].events.clone(), round.clock_ms);
        prop_assert_eq!(state(&whole), state(&split));
        prop_assert!(whole.games[0].check().is_ok());
    }
}

#[test]
fn perft_matches_the_reference_counts() {
    use Kind::*;
    let counts =
        |queue: &[Kind]| (1..=queue.len()).map(|depth| perft(&Field::EMPTY, &queue[..depth])).collect::<Vec<_>>();
    assert_eq!(counts(&[I, O, L, J, S]), [17, 153, 5_266, 188_374, 3_497_187]);
    assert_eq!(counts(&[T, I, O, L, J]), [34, 600, 5_578, 201_082, 7_451_934]);
}

#[test]
fn a_place_that_takes_more_than_fifteen_resets_is_not_listed() {
    let mut round = start("modern", &format!("######.... {}", rows("..........", 2)), "O");
    play(&mut round, "right*4 down*19");
    let leftmost =
        |game: &Game| game.placements().iter().filter(|found| !found.hold).map(|found| found.piece.left()).min();
    assert_eq!(leftmost(&round.games[0]), Some(0));
    assert_eq!(leftmost(play(&mut round, &"left right ".repeat(6))), Some(5));
}
