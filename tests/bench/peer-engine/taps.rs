//! Plays the taps of a Minoline command file on falling-tetromino-engine, in process, and prints
//! the seconds that took. Reading the file is not counted.

use std::time::{Duration, Instant};

use falling_tetromino_engine::{Button, Game, Input};

const BUTTONS: [(&str, Button); 4] = [
    ("left", Button::MoveLeft),
    ("right", Button::MoveRight),
    ("rotate_cw", Button::RotateRight),
    ("hard_drop", Button::DropHard),
];

fn main() {
    let commands = std::fs::read_to_string(std::env::args().nth(1).expect("a file")).expect("a readable file");
    let button = |line: &str| BUTTONS.into_iter().find(|(name, _)| line.contains(name)).map(|(_, button)| button);
    let games: Vec<Vec<_>> = commands.split("new_game").map(|game| game.lines().filter_map(button).collect()).collect();
    let started = Instant::now();
    for (taps, seed) in games.iter().zip(0..) {
        let mut game =
            Game::builder().seed(seed).spawn_delay(Duration::ZERO).line_clear_duration(Duration::ZERO).build();
        for (&button, ms) in taps.iter().zip(1..) {
            for input in [Input::Activate(button), Input::Deactivate(button)] {
                let _ = std::hint::black_box(game.update(Duration::from_millis(ms), Some(input)));
            }
        }
    }
    println!("{}", started.elapsed().as_secs_f64());
}
