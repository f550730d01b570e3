//! The sums of an arena's games.

use std::fmt;

use minoline_protocol::types::State;
use serde_json::{Value, json};

use crate::draw::text::pad;

#[derive(Default)]
struct Side {
    name: String,
    command: String,
    wins: u64,
    pieces: u64,
    attack: u64,
    time_ms: u64,
    /// The reason for each.
    forfeits: Vec<String>,
}

pub struct Report {
    sides: [Side; 2],
    games: u64,
}

impl Report {
    pub fn new(names: [String; 2], commands: [&String; 2]) -> Self {
        let sides = [0, 1].map(|at| Side { name: names[at].clone(), command: commands[at].clone(), ..Side::default() });
        Self { sides, games: 0 }
    }

    /// Adds a finished game, and returns a line about it.
    pub fn add(&mut self, states: [&State; 2]) -> String {
        self.games += 1;
        for (side, state) in self.sides.iter_mut().zip(states) {
            side.wins += u64::from(state.won == Some(true));
            side.pieces += state.pieces;
            side.attack += state.stats.attack;
            side.time_ms += state.time_ms;
            side.forfeits.extend(state.reason.clone());
        }
        let result = match states.iter().position(|state| state.won == Some(true)) {
            Some(at) => format!("{} ({}) wins", ["A", "B"][at], self.sides[at].name),
            None => "a draw".into(),
        };
        let forfeit =
            states.iter().find_map(|state| state.reason.as_ref()).map(|reason| format!(", by forfeit: {reason}"));
        format!(
            "{result} after {} pieces{} [{}-{}]",
            states[0].pieces.max(states[1].pieces),
            forfeit.unwrap_or_default(),
            self.sides[0].wins,
            self.sides[1].wins
        )
    }

    fn decided(&self) -> u64 {
        self.sides[0].wins + self.sides[1].wins
    }

    pub fn to_json(&self) -> Value {
        let side = |side: &Side| {
            json!({
                "name": side.name,
                "command": side.command,
                "wins": side.wins,
                "win_rate": ratio(side.wins, self.decided()),
                "win_rate_95": wilson_interval(side.wins, self.decided()),
                "pieces": side.pieces,
                "attack_per_piece": ratio(side.attack, side.pieces),
                "pieces_per_second": ratio(side.pieces * 1000, side.time_ms),
                "forfeits": side.forfeits,
            })
        };
        json!({"games": self.games, "draws": self.games - self.decided(), "bots": self.sides.each_ref().map(side)})
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "  {}  Wins  Win rate (95% interval)  Attack/piece  Pieces/s", pad("Bot", 18))?;
        for (label, side) in ["A", "B"].iter().zip(&self.sides) {
            let [low, high] = wilson_interval(side.wins, self.decided()).map(|bound| 100.0 * bound);
            let rate = match self.decided() {
                0 => "none decided".into(),
                decided => format!("{:.0}% ({low:.0}% to {high:.0}%)", 100.0 * ratio(side.wins, decided)),
            };
            let (attack, pace) = (ratio(side.attack, side.pieces), ratio(side.pieces * 1000, side.time_ms));
            writeln!(f, "{label} {}  {:>4}  {rate:>23}  {attack:>12.3}  {pace:>8.2}", pad(&side.name, 18), side.wins)?;
        }
        write!(f, "Games: {}. Draws: {}, which the win rates leave out.", self.games, self.games - self.decided())?;
        for (label, side) in ["A", "B"].iter().zip(&self.sides) {
            if let Some(reason) = side.forfeits.last() {
                write!(f, "\n{label} forfeited {} of them, the last because {reason}", side.forfeits.len())?;
            }
        }
        Ok(())
    }
}

fn ratio(count: u64, over: u64) -> f64 {
    if over == 0 { 0.0 } else { count as f64 / over as f64 }
}

/// Wilson's 95% interval, which stays sound for few games and one-sided results.
fn wilson_interval(wins: u64, games: u64) -> [f64; 2] {
    const Z: f64 = 1.96;
    let (rate, n) = (ratio(wins, games), games as f64);
    let centre = (wins as f64 + Z * Z / 2.0) / (n + Z * Z);
    let half = Z * (n * rate * (1.0 - rate) + Z * Z / 4.0).sqrt() / (n + Z * Z);
    [(centre - half).max(0.0), (centre + half).min(1.0)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_is_wilsons() {
        let percent = |wins, games| wilson_interval(wins, games).map(|bound| (bound * 100.0).round());
        assert_eq!([percent(8, 10), percent(0, 20), percent(0, 0)], [[49.0, 94.0], [0.0, 16.0], [0.0, 100.0]]);
    }
}
