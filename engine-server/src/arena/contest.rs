//! A contest from beginning to end: who plays, which games are still due, and when to stop.

use std::collections::HashMap;
use std::io;
use std::os::fd::BorrowedFd;
use std::path::PathBuf;
use std::time::Duration;

use minoline_protocol::client::Client;
use minoline_protocol::text::is_valid_name;

use super::entrant::{Entrant, Program};
use super::error::ArenaError;
use super::folder::{Folder, RunFile};
use super::host::Host;
use super::record::GameRecord;
use super::referee::{self, Played};
use super::report::Report;
use super::roster::{Identity, distinct_names};
use super::schedule::{Fixture, Schedule};
use super::statistics::Sprt;
use super::terms::Terms;
use super::workers::{Results, with_workers};

/// What the user has asked for.
#[derive(Clone, Debug)]
pub struct Contest {
    /// Each is `builtin`, `builtin:LEVEL` or a shell command.
    pub bots: Vec<String>,
    /// What to call the bots, if not by their own names.
    pub names: Vec<String>,
    /// The `minoline` binary.
    pub executable: PathBuf,
    /// What is played.
    pub terms: Terms,
    /// How long a bot may take to start or to answer before it forfeits.
    pub timeout: Duration,
    /// How many games every two bots play, or each alone. Without it only the `sprt` ends the contest.
    pub games: Option<u64>,
    /// The test that ends the contest as soon as it decides.
    pub sprt: Option<Sprt>,
    /// The first seed. Without it the folder's is taken, or one is drawn.
    pub seed: Option<u64>,
    /// Whether the engine keeps a replay of each match.
    pub record: bool,
    /// The folder that keeps the games.
    pub out: Option<PathBuf>,
    /// Whether the folder keeps what is said to the bots and by them.
    pub traffic: bool,
}

impl Contest {
    /// Checks what can be judged without starting anything.
    pub fn check(&self) -> Result<(), ArenaError> {
        if self.bots.len() < self.terms.seats() {
            return Err(ArenaError::Unfit("a match needs two bots; name another, or measure this one with --solo"));
        }
        Report::check_size(&self.terms, self.bots.len(), self.sprt)?;
        if !self.names.is_empty() && self.names.len() != self.bots.len() {
            return Err(ArenaError::Unfit("--names takes one name for each bot, with commas between them"));
        }
        if self.names.iter().any(|name| name.is_empty() || !is_valid_name(name)) {
            return Err(ArenaError::Unfit("a name has 1 to 32 characters, and no control character"));
        }
        Ok(())
    }

    /// Starts one bot to learn who it is, and whether it can play at all.
    fn introduce(&self, index: usize, mut host: Host) -> Result<(Entrant, Identity), ArenaError> {
        let command = &self.bots[index];
        let (program, own_pace_ms) =
            Program::from_argument(command, &self.executable).map_err(ArenaError::bot(command))?;
        let entrant = self.terms.enter(program, own_pace_ms, self.timeout);
        host.add_bot(command, &entrant, None)?;
        host.wait_for_bots()?;

        let given_name = self.names.get(index);
        let identity = Identity {
            name: given_name.map_or(host.bots[0].name(), String::as_str).into(),
            named: given_name.is_some(),
            version: host.bots[0].version().into(),
            command: command.clone(),
        };
        Ok((entrant, identity))
    }
}

/// A contest that is ready to be played, or has been.
pub struct Run {
    lineup: Lineup,
    schedule: Schedule,
    /// The games that the folder had already, by their numbers.
    stored: HashMap<u64, GameRecord>,
    report: Report,
}

/// What the workers need to play any game of a run.
struct Lineup {
    contest: Contest,
    entrants: Vec<Entrant>,
    names: Vec<String>,
    folder: Option<Folder>,
}

impl Run {
    /// Meets the bots and takes the folder. It gives up when `interrupt` becomes readable.
    pub fn prepare(contest: Contest, client: &mut Client, interrupt: BorrowedFd) -> Result<Self, ArenaError> {
        contest.check()?;
        let folder = contest.out.as_deref().map(Folder::take).transpose()?;

        let mut entrants = Vec::new();
        let mut bots = Vec::new();
        for index in 0..contest.bots.len() {
            let (entrant, identity) = contest.introduce(index, Host::new(client, &[interrupt]))?;
            entrants.push(entrant);
            bots.push(identity);
        }

        let seed = match contest.seed {
            Some(seed) => seed,
            None => draw_seed()?,
        };
        let mut run_file = RunFile::new(contest.terms.clone(), seed, bots);
        let mut stored = HashMap::new();
        if let Some(folder) = &folder {
            let records = folder.begin_or_resume(&mut run_file, contest.seed.is_some())?;
            stored.extend(records.into_iter().map(|record| (record.game, record)));
        }

        let RunFile { terms, seed, bots, .. } = run_file;
        let schedule =
            Schedule { bots: bots.len(), is_solo: terms.solo.is_some(), first_seed: seed, games: contest.games };
        let names = distinct_names(&bots);
        let report = Report::new(terms, bots, Some(seed), contest.sprt);
        Ok(Self { lineup: Lineup { contest, entrants, names, folder }, schedule, stored, report })
    }

    /// Returns how many games the run has, or None if only the sequential test ends it.
    pub fn total_games(&self) -> Option<u64> {
        self.schedule.total_games()
    }

    /// Plays the games that are due, one at a time on each client, and passes a line about each to `on_progress`.
    ///
    /// It stops early when `interrupt` becomes readable. However it returns, the bots' processes have
    /// ended, and the report has every game up to the first that was not finished.
    pub fn play(
        &mut self,
        clients: Vec<Client>,
        interrupt: BorrowedFd,
        mut on_progress: impl FnMut(&str),
    ) -> Result<(), ArenaError> {
        let Self { lineup, schedule, stored, report } = self;
        if !stored.is_empty() {
            on_progress(&format!("resuming with {} games played, from seed {}", stored.len(), schedule.first_seed));
        } else if lineup.contest.seed.is_none() {
            on_progress(&format!("the seed was drawn; --seed {} repeats it", schedule.first_seed));
        }

        let of_total = schedule.total_games().map_or(String::new(), |total| format!(" of {total}"));
        // Games count in the order of their numbers, so it cannot matter which of them ends first.
        let collect = |mut results: Results| {
            for fixture in schedule.fixtures() {
                if let Some(record) = stored.get(&fixture.number) {
                    report.add(record);
                } else {
                    let played = results.wait_for(fixture.number)?;
                    report.add(&played.record);
                    report.add_times_thought(&played.record, &played.times_thought);
                    on_progress(&format!("game {}{of_total}: {}", report.games(), report.describe(&played.record)));
                }
                if report.is_decided() {
                    break;
                }
            }
            Ok(())
        };
        let due = schedule.fixtures().filter(|fixture| !stored.contains_key(&fixture.number));
        with_workers(clients, interrupt, due, |host, fixture| lineup.play(host, fixture), collect)
    }

    /// What the games so far add up to.
    pub fn report(&self) -> &Report {
        &self.report
    }
}

impl Lineup {
    /// Each game has fresh processes, so that nothing that a bot remembers makes it depend on another game.
    fn play(&self, mut host: Host, fixture: &Fixture) -> Result<Played, ArenaError> {
        let mut players = Vec::new();
        let mut paces_ms = Vec::new();
        for &bot in &fixture.bots {
            let traffic = match &self.folder {
                Some(folder) if self.contest.traffic => Some(folder.open_traffic(fixture.number, bot)?),
                _ => None,
            };
            host.add_bot(&self.contest.bots[bot], &self.entrants[bot], traffic)?;
            players.push(self.names[bot].clone());
            paces_ms.push(self.entrants[bot].pace_ms);
        }

        let mut game = self.contest.terms.game.clone();
        game.seed = Some(fixture.seed);
        game.record = self.contest.record;
        let played = referee::play(host, fixture, &game, &players, &paces_ms)?;

        // It is kept at once, because the run may end before all earlier games have.
        if let Some(folder) = &self.folder {
            folder.keep(&played.record, &played.replay)?;
        }
        Ok(played)
    }
}

fn draw_seed() -> Result<u64, ArenaError> {
    let drawn = getrandom::u32().map_err(io::Error::from);
    drawn.map(u64::from).map_err(|source| ArenaError::System { action: "draw a seed; give one with --seed", source })
}
