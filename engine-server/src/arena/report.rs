//! Adds up the rounds of a contest, and writes the result as a table or as JSON.

use minoline_protocol::types::State;
use serde_json::{Value, json};

use super::statistics::{Interval, ratio, wilson_interval};

/// What the two sides are called, since both bots may have the same name.
const LABELS: [&str; 2] = ["A", "B"];

/// One bot's totals.
#[derive(Debug, Default)]
pub struct Side {
    name: String,
    command: String,
    wins: u64,
    pieces: u64,
    attack: u64,
    time_ms: u64,
    /// The reason for each forfeit.
    forfeits: Vec<String>,
}

impl Side {
    pub fn new(name: &str, command: &str) -> Self {
        Self { name: name.into(), command: command.into(), ..Self::default() }
    }

    fn add_game(&mut self, state: &State) {
        if state.won == Some(true) {
            self.wins += 1;
        }
        self.pieces += state.pieces;
        self.attack += state.stats.attack;
        self.time_ms += state.time_ms;
        if let Some(reason) = &state.reason {
            self.forfeits.push(reason.clone());
        }
    }

    fn attack_per_piece(&self) -> f64 {
        ratio(self.attack, self.pieces)
    }

    fn pieces_per_second(&self) -> f64 {
        ratio(self.pieces * 1000, self.time_ms)
    }
}

/// The result of a contest.
#[derive(Debug)]
pub struct Report {
    sides: [Side; 2],
    rounds: u64,
}

impl Report {
    pub(super) fn new(sides: [Side; 2]) -> Self {
        Self { sides, rounds: 0 }
    }

    /// Adds the two finished games of a round, and returns a line about it.
    pub(super) fn add_round(&mut self, games: [&State; 2]) -> String {
        self.rounds += 1;
        self.sides[0].add_game(games[0]);
        self.sides[1].add_game(games[1]);

        let result = match games.iter().position(|game| game.won == Some(true)) {
            Some(winner) => format!("{} ({}) wins", LABELS[winner], self.sides[winner].name),
            None => "a draw".into(),
        };
        let pieces = games[0].pieces.max(games[1].pieces);
        let forfeit = match games.iter().find_map(|game| game.reason.as_ref()) {
            Some(reason) => format!(", by forfeit: {reason}"),
            None => String::new(),
        };
        format!("{result} after {pieces} pieces{forfeit} [{}-{}]", self.sides[0].wins, self.sides[1].wins)
    }

    /// How many rounds had a winner. Win rates count only these.
    fn decided(&self) -> u64 {
        self.sides[0].wins + self.sides[1].wins
    }

    fn draws(&self) -> u64 {
        self.rounds - self.decided()
    }

    /// Returns what `minoline arena --json` prints.
    pub fn to_json(&self) -> Value {
        let bots = self.sides.each_ref().map(|side| self.side_to_json(side));
        json!({"games": self.rounds, "draws": self.draws(), "bots": bots})
    }

    fn side_to_json(&self, side: &Side) -> Value {
        let Interval { low, high } = wilson_interval(side.wins, self.decided());
        json!({
            "name": side.name,
            "command": side.command,
            "wins": side.wins,
            "win_rate": ratio(side.wins, self.decided()),
            "win_rate_95": [low, high],
            "pieces": side.pieces,
            "attack_per_piece": side.attack_per_piece(),
            "pieces_per_second": side.pieces_per_second(),
            "forfeits": side.forfeits,
        })
    }

    /// Returns what `minoline arena` prints. `fit_name` cuts or pads a name to the width of its column,
    /// which is left to the caller because it depends on how a terminal shows each character.
    pub fn to_table(&self, fit_name: impl Fn(&str) -> String) -> String {
        let mut lines = vec![format!("  {}  Wins  Win rate (95% interval)  Attack/piece  Pieces/s", fit_name("Bot"))];
        for (label, side) in LABELS.iter().zip(&self.sides) {
            lines.push(format!(
                "{label} {}  {:>4}  {:>23}  {:>12.3}  {:>8.2}",
                fit_name(&side.name),
                side.wins,
                self.describe_win_rate(side),
                side.attack_per_piece(),
                side.pieces_per_second(),
            ));
        }

        lines.push(format!("Games: {}. Draws: {}, which the win rates leave out.", self.rounds, self.draws()));
        for (label, side) in LABELS.iter().zip(&self.sides) {
            if let Some(reason) = side.forfeits.last() {
                lines.push(format!("{label} forfeited {} of them, the last because {reason}", side.forfeits.len()));
            }
        }
        lines.join("\n")
    }

    fn describe_win_rate(&self, side: &Side) -> String {
        if self.decided() == 0 {
            return "none decided".into();
        }
        let rate = ratio(side.wins, self.decided());
        let Interval { low, high } = wilson_interval(side.wins, self.decided());
        format!("{:.0}% ({:.0}% to {:.0}%)", 100.0 * rate, 100.0 * low, 100.0 * high)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns a game of ten seconds, with an attack of five lines, that was not won.
    fn game(pieces: u64) -> State {
        let mut state = State::default();
        state.pieces = pieces;
        state.time_ms = 10_000;
        state.stats.attack = 5;
        state
    }

    #[test]
    fn a_draw_and_a_forfeit_are_added_up() {
        let mut report = Report::new([Side::new("Ann", "./ann"), Side::new("Bob", "./bob")]);
        assert_eq!(report.add_round([&game(30), &game(29)]), "a draw after 30 pieces [0-0]");

        let mut won = game(10);
        won.won = Some(true);
        let mut forfeited = game(11);
        forfeited.reason = Some("it slept".into());
        assert_eq!(report.add_round([&won, &forfeited]), "A (Ann) wins after 11 pieces, by forfeit: it slept [1-0]");

        let table = [
            "  Bot  Wins  Win rate (95% interval)  Attack/piece  Pieces/s",
            "A Ann     1       100% (21% to 100%)         0.250      2.00",
            "B Bob     0           0% (0% to 79%)         0.250      2.00",
            "Games: 2. Draws: 1, which the win rates leave out.",
            "B forfeited 1 of them, the last because it slept",
        ];
        assert_eq!(report.to_table(str::to_owned), table.join("\n"));
        assert_eq!(report.to_json()["draws"], 1);
        assert_eq!(report.to_json()["bots"][1]["forfeits"], json!(["it slept"]));
    }
}
