//! `minoline dataset`: prints a row of CSV for each piece of some replays.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use minoline_protocol::client::{Client, ClientError};
use minoline_protocol::codec::PAGE_SIZES;
use minoline_protocol::commands::{OpenReplay, Replays, Turns};
use minoline_protocol::messages::Turn;
use minoline_protocol::text::fold;
use minoline_protocol::types::{Cell, GameId, Kind, Row, Source};

use super::error::{CliError, Result};
use super::history::{not_as_formula, source};
use super::launch::{RemoteFlags, settings_or_defaults};
use super::output::{note, say};
use super::replay::send_file;
use crate::app::opened_game;
use crate::config::Config;
use crate::draw::game::with_opponents;
use crate::draw::text::counted;
use crate::engines::{self, Listen};
use crate::replay_files::Opened;

/// As in the environments, a board has four rows more than the usual field.
const ROWS: usize = 24;
const PREVIEWS: usize = 5;

#[derive(Args)]
pub struct DatasetFlags {
    /// Replays, also from TETR.IO or Jstris. Those are imported too [default: all stored games but training]
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,
    /// Only the stored games of this source: played, scripted, training or imported
    #[arg(long, value_parser = source, conflicts_with = "files")]
    source: Option<Source>,
    /// Only the moves of this player
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    #[command(flatten)]
    remote: RemoteFlags,
}

pub fn run(flags: &DatasetFlags) -> Result<()> {
    let config = settings_or_defaults()?;
    let client = engines::open(&flags.remote.to_remote(), Listen::No)?;
    let mut dataset = Dataset { client, player: flags.player.as_deref(), games: 0, added: HashSet::new(), refused: 0 };
    say(&header())?;

    if flags.files.is_empty() {
        for name in stored_replays(&mut dataset.client, flags.source)? {
            dataset.add_stored(name)?;
        }
    }
    for path in &flags.files {
        dataset.add_file(path, &config)?;
    }

    if dataset.refused > 0 {
        return Err(CliError::LeftOut(counted(dataset.refused, "game")));
    }
    if dataset.games == 0 {
        note("no finished game fits; play or import one, or check --player and --source");
    }
    Ok(())
}

/// Returns the names of the finished games, the oldest first.
fn stored_replays(client: &mut Client, source: Option<Source>) -> Result<Vec<String>> {
    let (mut names, mut offset) = (Vec::new(), 0);
    loop {
        let page = client.call(Replays { source, offset, page_size: Some(*PAGE_SIZES.end()), player: None })?.replays;
        if page.is_empty() {
            names.reverse();
            return Ok(names);
        }
        offset += page.len() as u64;
        names.extend(page.into_iter().filter(|stored| !stored.results.is_empty()).map(|stored| stored.replay));
    }
}

struct Dataset<'a> {
    client: Client,
    player: Option<&'a str>,
    /// How many have been printed. Each seat of a match is one.
    games: u64,
    /// The files and the names of stored replays so far. One that is named twice is printed once.
    added: HashSet<PathBuf>,
    refused: u64,
}

impl Dataset<'_> {
    /// What cannot be read is named, and hides no other game.
    fn leave_out(&mut self, complaint: &str) {
        note(complaint);
        self.refused += 1;
    }

    fn add_file(&mut self, path: &Path, config: &Config) -> Result<()> {
        if !self.added.insert(path.canonicalize().unwrap_or(path.into())) {
            return Ok(());
        }
        match send_file(&mut self.client, path, config) {
            Ok(Opened::Replay(replay)) => self.add(replay, &path.to_string_lossy())?,
            Ok(Opened::Imported(imported)) => {
                for game in imported.games {
                    match game.replay {
                        Some(name) => self.add_stored(name)?,
                        None => {
                            let cause = game.error.unwrap_or_default();
                            self.leave_out(&format!("{}, round {}: {cause}", path.display(), game.round));
                        }
                    }
                }
            }
            Err(error) if error.is_of_one_file() => self.leave_out(&error.to_string()),
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn add_stored(&mut self, name: String) -> Result<()> {
        if !self.added.insert(PathBuf::from(&name)) {
            return Ok(());
        }
        match self.client.call(OpenReplay { replay: Some(name.clone()), ..OpenReplay::default() }) {
            Err(ClientError::Refused(refusal)) => {
                self.leave_out(&format!("{name}: {refusal}"));
                Ok(())
            }
            opened => self.add(opened_game(opened?)?, &name),
        }
    }

    fn add(&mut self, replay: GameId, name: &str) -> Result<()> {
        let mut seats = Vec::new();
        for (game, state) in with_opponents(self.client.mirror(), replay) {
            if self.player.is_none_or(|player| fold(player) == fold(&state.player)) {
                seats.push((game, [name, &state.player, &state.rules, &state.mode].map(not_as_formula)));
            }
        }
        for (game, texts) in seats {
            self.games += 1;
            let mut offset = 0;
            while let turns @ [_, ..] = &self.client.call_on(game, Turns { offset })?.turns[..] {
                offset += turns.len() as u64;
                say(self.as_csv(turns, &texts).map_err(|error| CliError::Output(error.into()))?.trim_end())?;
            }
        }
        self.client.forget(replay);
        Ok(())
    }

    fn as_csv(&self, turns: &[Turn], texts: &[String]) -> csv::Result<String> {
        let mut bytes = Vec::new();
        let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(&mut bytes);
        for turn in turns {
            writer.serialize((self.games, numbers_of(turn), texts))?;
        }
        drop(writer);
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}

fn header() -> String {
    let next: String = (1..=PREVIEWS).map(|place| format!("next_{place},")).collect();
    let rows: String = (0..ROWS).map(|y| format!("row_{y},")).collect();
    format!(
        "game,number,time_ms,piece,hold,{next}combo,back_to_back,pending,\
         move_hold,move_orientation,move_x,move_y,move_spin,lines,attack,{rows}replay,player,rules,mode"
    )
}

/// Returns the columns from `number` to the last row.
fn numbers_of(Turn { piece, time_ms, setup, r#move, lines, attack }: &Turn) -> Vec<i64> {
    let number_of = |kind: Option<Kind>| kind.map_or(0, |kind| kind as i64 + 1);
    let mut queue = setup.queue.chars().map(Kind::from_letter);
    let mut numbers = vec![*piece as i64, *time_ms as i64, number_of(queue.next().flatten()), number_of(setup.hold)];
    numbers.extend((0..PREVIEWS).map(|_| number_of(queue.next().flatten())));
    numbers.extend([setup.combo.map_or(0, |combo| combo as i64 + 1), setup.back_to_back.into(), setup.pending as i64]);

    let place = r#move.location;
    numbers.extend([r#move.hold.into(), place.orientation as i64, place.x.into(), place.y.into(), r#move.spin as i64]);
    numbers.extend([*lines as i64, *attack as i64]);
    numbers.extend((0..ROWS).map(|y| setup.board.rows().get(y).map_or(0, bits_of)));
    numbers
}

fn bits_of(row: &Row) -> i64 {
    row.cells().enumerate().map(|(x, cell)| i64::from(cell != Cell::Empty) << x).sum()
}
