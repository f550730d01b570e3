//! `minoline arena`: turns its flags into a contest, has the arena crate play that, and prints the report.

use std::io;
use std::os::fd::AsFd;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use clap::{Args, ValueEnum, ValueHint, value_parser};
use minoline_arena::{
    ArenaError, ArenaTerms, Contest, DEFAULT_TIMEOUT_MS, MultiplierChoice, Report, Run, Solo, Sprt, report_on_folders,
};
use minoline_protocol::client::Client;
use minoline_protocol::commands::{NewGame, Overrides};
use minoline_protocol::sys::unless_ignored;
use minoline_protocol::types::MAX_EXACT;
use signal_hook::consts::{SIGCONT, SIGTSTP};

use super::error::{CliError, Result};
use super::files::{lock_piece_of_page, read_game_file, read_position_command, set_first_pieces};
use super::launch::{GarbageFlags, RemoteFlags, check_rules, finite_number, lower_case};
use super::output::{note, say};
use crate::draw::text::pad;
use crate::engines::{self, Listen};
use crate::paths;
use crate::position::start_from;
use crate::screens::catalog::default_match_rules;
use crate::terminal::TerminalError;
use crate::wait::{QUIT_SIGNALS, Signals, has_job_control, stop_self};

const DEFAULT_GAMES: u64 = 10;
const DEFAULT_PIECE_LIMIT: u64 = 1000;
const MAX_JOBS: u64 = 256;
const MAX_PACE_MS: u64 = 60_000;

#[derive(Args)]
pub struct ArenaFlags {
    /// Each is `builtin`, `builtin:LEVEL` at that level's pace, or the shell command of a Tetris Bot Protocol bot
    #[arg(value_name = "BOT", required_unless_present = "report", value_hint = ValueHint::CommandString)]
    bots: Vec<String>,
    /// What to call the bots, such as new,old [default: their own names]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    names: Vec<String>,
    /// How many games every two bots play, or each alone [default: 10, or with --sprt no limit]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// Play until it is clear whether the first bot is stronger by ELO0 or by ELO1, such as 0,20
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// Measure each bot by itself: its pieces for 100 lines of cheese, or its attack a piece
    #[arg(long, value_name = "BENCHMARK", ignore_case = true, conflicts_with_all = ["sprt", "record"])]
    solo: Option<Benchmark>,
    /// How many games are played side by side
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..=MAX_JOBS))]
    jobs: u64,
    /// The first seed. Each gives a pair of games, with the seats swapped [default: drawn]
    #[arg(long, value_parser = value_parser!(u64).range(..=MAX_EXACT))]
    seed: Option<u64>,
    /// Print the report as one line of JSON
    #[arg(long)]
    json: bool,
    /// Keep each game and its replay in this folder. The same command resumes there
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    out: Option<PathBuf>,
    /// Keep what is said to the bots and by them there too
    #[arg(long, requires = "out")]
    traffic: bool,
    /// Play nothing, and add up the games in these folders
    #[arg(long, value_name = "DIR", num_args = 1.., value_hint = ValueHint::DirPath)]
    #[arg(conflicts_with_all = ["bots", "games", "solo", "seed", "out", "record", "TimeFlags", "GameFlags"])]
    report: Vec<PathBuf>,
    /// Have the engine keep a replay of each match, until you remove it
    #[arg(long)]
    record: bool,
    #[command(flatten)]
    remote: RemoteFlags,
    #[command(flatten)]
    time: TimeFlags,
    #[command(flatten)]
    game: GameFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Benchmark {
    Cheese,
    Attack,
}

#[derive(Args)]
#[command(next_help_heading = "Time")]
struct TimeFlags {
    /// The wall time that each bot has to think about a piece
    #[arg(long, value_name = "MS", default_value_t = 50)]
    think_ms: u32,
    /// The game time that a piece takes, before its costs
    #[arg(long, value_name = "MS", default_value_t = 500, value_parser = value_parser!(u64).range(1..=MAX_PACE_MS))]
    pace_ms: u64,
    /// Let the game's clock and gravity run while the bots think
    #[arg(long, conflicts_with = "pace_ms")]
    realtime: bool,
    /// How long a bot may take to start, and to answer before it forfeits
    #[arg(long, value_name = "MS", default_value_t = DEFAULT_TIMEOUT_MS)]
    timeout_ms: u32,
    /// Game time for each column and quarter turn of a move [default: 0]
    #[arg(long, value_name = "MS")]
    move_cost_ms: Option<u64>,
    /// Game time for each row of a move that needs a soft drop [default: 0]
    #[arg(long, value_name = "MS")]
    soft_drop_cost_ms: Option<u64>,
    /// Game time for a move that clears lines [default: 0]
    #[arg(long, value_name = "MS")]
    clear_cost_ms: Option<u64>,
}

#[derive(Args)]
#[command(next_help_heading = "The game")]
struct GameFlags {
    /// The rule set. Any but modern and tetrio needs bots with Minoline's extension [default: modern]
    #[arg(long, value_parser = lower_case)]
    rules: Option<String>,
    /// Take the rules, level, setup, overrides and piece limit from this TOML file. Other flags change them
    #[arg(long, value_name = "FILE")]
    game: Option<PathBuf>,
    /// Start from a fumen, a link with one in it, or a file that holds either or rows of text
    #[arg(long, value_hint = ValueHint::FilePath)]
    position: Option<String>,
    /// Deal these pieces first, such as TIOSZJL
    #[arg(long, value_name = "LETTERS")]
    queue: Option<String>,
    /// A game ends, and a match is drawn, when a bot has placed this many pieces [default: 1000]
    #[arg(long, value_name = "N")]
    piece_limit: Option<u64>,
    #[command(flatten)]
    garbage: GarbageFlags,
    /// The game time from which attacks grow [default: 120000]
    #[arg(long, value_name = "MS")]
    multiplier_after_ms: Option<u64>,
    /// By how much their multiplier then rises a minute [default: 0.5, but none with --realtime or --solo]
    #[arg(long, value_name = "FACTOR", value_parser = finite_number)]
    multiplier_per_minute: Option<f64>,
    /// Attacks never grow
    #[arg(long, conflicts_with_all = ["multiplier_after_ms", "multiplier_per_minute"])]
    no_multiplier: bool,
}

pub fn run(flags: &ArenaFlags) -> Result<()> {
    if flags.report.is_empty() {
        play(flags)
    } else {
        print(&report_on_folders(&flags.report, &flags.names, flags.sprt)?, flags)
    }
}

fn play(flags: &ArenaFlags) -> Result<()> {
    let mut interrupts = Interrupts::catch(flags).map_err(TerminalError::Io)?;
    let mut client = interrupts.without_bots(|| open_client(flags))?;
    let contest = contest(flags, interrupts.without_bots(|| terms(flags, &mut client))?);
    let mut run = loop {
        match Run::prepare(contest.clone(), &mut client, interrupts.signals.as_fd()) {
            Err(ArenaError::Interrupted) if interrupts.sit_out() => {}
            prepared => break prepared?,
        }
    };
    if let Some(start) = run.describe_start() {
        note(&start);
    }

    let jobs = flags.jobs.min(run.total_games().unwrap_or(u64::MAX));
    let mut first_client = Some(client);
    let ending = loop {
        let clients = interrupts.without_bots(|| open_clients(flags, first_client.take(), jobs));
        match clients.and_then(|clients| run.play(clients, interrupts.signals.as_fd(), note)) {
            Err(ArenaError::Interrupted) if interrupts.sit_out() => {}
            ending => break ending,
        }
    };

    if let Some(times) = run.report().describe_times_thought() {
        note(&times);
    }
    if run.report().games() > 0 || matches!(ending, Err(ArenaError::Interrupted)) {
        print(run.report(), flags)?;
    }
    Ok(ending?)
}

fn open_client(flags: &ArenaFlags) -> Result<Client, ArenaError> {
    Ok(engines::open(&flags.remote.to_remote(), Listen::WhereWatchLooks)?)
}

/// Returns a client for each job, beginning with one that is open already.
fn open_clients(flags: &ArenaFlags, first: Option<Client>, jobs: u64) -> Result<Vec<Client>, ArenaError> {
    let mut clients = Vec::from_iter(first);
    while (clients.len() as u64) < jobs {
        clients.push(open_client(flags)?);
    }
    Ok(clients)
}

/// The signals that break off the games under way.
///
/// Bots and a real-time game would run on while the arena is stopped. So Ctrl-Z ends them first, and those
/// games are played again afterwards.
struct Interrupts {
    signals: Signals,
    /// The later of SIGTSTP and SIGCONT.
    latest: Arc<AtomicUsize>,
    /// While this is set, Ctrl-Z stops the process at once.
    may_stop: Arc<AtomicBool>,
}

impl Interrupts {
    fn catch(flags: &ArenaFlags) -> io::Result<Self> {
        // A signal that simply ended this process would leave the bots running.
        let mut caught = unless_ignored(&QUIT_SIGNALS);

        if has_job_control() {
            caught.extend(unless_ignored(&[SIGTSTP]));
        }
        // SIGCONT tells of a stop that was not caught.
        if flags.time.realtime {
            caught.push(SIGCONT);
        }

        let latest = Arc::default();
        let may_stop = Arc::default();
        if caught.contains(&SIGTSTP) {
            for signal in [SIGTSTP, SIGCONT] {
                signal_hook::flag::register_usize(signal, Arc::clone(&latest), signal as usize)?;
            }
            signal_hook::flag::register_conditional_default(SIGTSTP, Arc::clone(&may_stop))?;
        }
        Ok(Self { signals: Signals::catch(&caught)?, latest, may_stop })
    }

    /// Waits for an engine while no bot runs, and lets Ctrl-Z stop the process at once meanwhile. It stops the
    /// command of `--engine` too, so otherwise the wait would hold the terminal.
    fn without_bots<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.may_stop.store(true, Ordering::SeqCst);
        let result = wait();
        self.may_stop.store(false, Ordering::SeqCst);
        result
    }

    /// Stops the process if the interruption asked for that. Returns whether the run then goes on.
    fn sit_out(&mut self) -> bool {
        if self.signals.take_quit() {
            return false;
        }
        if self.latest.load(Ordering::SeqCst) == SIGTSTP as usize {
            stop_self();
        }
        !self.signals.take_quit()
    }
}

fn contest(flags: &ArenaFlags, terms: ArenaTerms) -> Contest {
    Contest {
        bots: flags.bots.clone(),
        names: flags.names.clone(),
        executable: paths::PROGRAM.clone(),
        terms,
        timeout: Duration::from_millis(flags.time.timeout_ms.into()),
        games: if flags.sprt.is_some() { flags.games } else { flags.games.or(Some(DEFAULT_GAMES)) },
        sprt: flags.sprt,
        seed: flags.seed,
        record: flags.record,
        out: flags.out.clone(),
        traffic: flags.traffic,
    }
}

fn print(report: &Report, flags: &ArenaFlags) -> Result<()> {
    if flags.json {
        say(&report.to_json().to_string())
    } else {
        say(&report.to_table(|name, columns| pad(name, columns as i32)))
    }
}

/// Turns the flags into the terms of the games. Whether those can be played is for the engine to judge.
fn terms(flags: &ArenaFlags, client: &mut Client) -> Result<ArenaTerms> {
    let mut game = game_of_file(&flags.game)?;
    let rules = flags.game.rules.clone().or(game.rules).unwrap_or_else(|| default_match_rules(client.hello()).into());
    check_rules(client.hello(), &rules)?;
    game.rules = Some(rules);
    game.piece_limit = flags.game.piece_limit.or(game.piece_limit).or(Some(DEFAULT_PIECE_LIMIT));

    if let Some(argument) = &flags.game.position {
        let mut position = client.call(read_position_command(argument, None)?)?;
        if flags.game.queue.is_some() {
            lock_piece_of_page(&mut position);
        }
        start_from(&mut game, &position);
    }
    if let Some(queue) = &flags.game.queue {
        set_first_pieces(&mut game, queue);
    }

    set_garbage_and_costs(game.overrides.get_or_insert_default(), flags);

    let solo = flags.solo.map(|benchmark| match benchmark {
        Benchmark::Cheese => Solo::Cheese,
        Benchmark::Attack => Solo::Attack,
    });
    let pace_ms = if flags.time.realtime { None } else { Some(flags.time.pace_ms) };
    let multiplier = if flags.game.no_multiplier {
        MultiplierChoice::Off
    } else {
        MultiplierChoice::On { after_ms: flags.game.multiplier_after_ms, per_minute: flags.game.multiplier_per_minute }
    };
    Ok(ArenaTerms::new(solo, game, pace_ms, flags.time.think_ms.into()).with_multiplier(multiplier, client.hello()))
}

/// Returns the options in the file of `--game`, without what it says to a person, such as its title.
fn game_of_file(flags: &GameFlags) -> Result<NewGame> {
    let Some(path) = &flags.game else { return Ok(NewGame::default()) };

    let NewGame { rules, level, setup, overrides, piece_limit, mode, goal, seed, .. } = read_game_file(path)?;
    if mode.is_some() || goal.is_some() || seed.is_some() {
        return Err(CliError::NotForArena(path.clone()));
    }
    Ok(NewGame { rules, level, setup, overrides, piece_limit, ..NewGame::default() })
}

fn set_garbage_and_costs(overrides: &mut Overrides, flags: &ArenaFlags) {
    let ArenaFlags { game, time, .. } = flags;
    game.garbage.lay_over(overrides);
    overrides.move_cost_ms = time.move_cost_ms.or(overrides.move_cost_ms);
    overrides.soft_drop_cost_ms = time.soft_drop_cost_ms.or(overrides.soft_drop_cost_ms);
    overrides.clear_cost_ms = time.clear_cost_ms.or(overrides.clear_cost_ms);
}
