//! `arena`: two bots, many rounds, no terminal.

mod report;

use std::time::Duration;

use minoline_protocol::client::Client;
use minoline_protocol::commands::{NewMatch, Rematch};
use minoline_protocol::types::{Clock, GameId, Status};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use super::{note, say};
use crate::bots::{self, Bridge, Entrant, LEVELS};
use crate::cli::Arena;
use crate::engine::{self, Listen};
use crate::error::{Error, Result};
use crate::terminal::TerminalError;
use crate::wait::{Signals, Wait};
use report::Report;

struct Referee {
    client: Client,
    bots: [Bridge; 2],
    /// Caught, so that the bots' processes are ended too.
    signals: Signals,
}

pub fn run(args: &Arena) -> Result<()> {
    bots::check_rules(&args.rules)?;
    let signals = Signals::catch(&[SIGINT, SIGTERM, SIGHUP]).map_err(TerminalError::Io)?;
    let start = |command: &String| {
        Bridge::start(Entrant {
            command: Some(command.clone()).filter(|command| command != "builtin"),
            level: LEVELS.len() as u64,
            think: Duration::from_millis(args.think_ms.into()),
            patience: Duration::from_millis(args.timeout_ms.into()),
        })
    };
    let client = engine::open(&args.remote, Listen::WhereWatchLooks)?;
    let mut referee = Referee { client, bots: [start(&args.a)?, start(&args.b)?], signals };
    referee.wait_for_bots()?;

    let names = referee.bots.each_ref().map(|bot| bot.name.clone());
    let [player, opponent] = names.clone().map(Some);
    let Arena { seed, record, .. } = *args;
    let mut spec = NewMatch::default();
    spec.clock = Clock::Realtime;
    spec.seed = seed;
    spec.player = player;
    spec.opponent = opponent;
    spec.record = record;
    spec.piece_limit = Some(args.piece_limit);
    let game = referee.client.call(spec)?.game;
    let games = [game, GameId(game.0 + 1)];
    referee.bots.iter_mut().zip(games).for_each(|(bot, game)| bot.game = Some(game));

    let mut report = Report::new(names, [&args.a, &args.b]);
    for round in 1..=args.games {
        if round > 1 {
            referee.bots.iter_mut().try_for_each(Bridge::revive)?;
            referee.wait_for_bots()?;
            referee.client.call_on(game, Rematch::default())?;
        }
        referee.run_until(|referee| {
            games.iter().all(|&game| referee.client.state(game).is_none_or(|state| state.status == Status::Over))
        })?;
        if let [Some(a), Some(b)] = games.map(|game| referee.client.state(game)) {
            note(&format!("game {round} of {}: {}", args.games, report.add([a, b])));
        }
    }
    say(&if args.json { report.to_json().to_string() } else { report.to_string() })
}

impl Referee {
    fn wait_for_bots(&mut self) -> Result<()> {
        self.run_until(|referee| referee.bots.iter().all(Bridge::has_started))
    }

    fn run_until(&mut self, is_done: impl Fn(&Self) -> bool) -> Result<()> {
        loop {
            self.client.receive()?;
            while let Some(envelope) = self.client.take_message() {
                self.bots.iter_mut().for_each(|bot| bot.hear(&envelope, &mut self.client));
            }
            // Neither bot is always the first to move.
            let first =
                self.bots[0].game.and_then(|game| self.client.state(game)).map_or(0, |state| state.pieces as usize % 2);
            [first, 1 - first].into_iter().try_for_each(|seat| self.bots[seat].run(&mut self.client))?;
            if is_done(self) {
                return Ok(());
            }
            let mut wait = Wait::default();
            wait.on_client(&self.client);
            self.bots.iter().for_each(|bot| bot.add_to(&mut wait));
            self.signals.add_to(&mut wait);
            wait.sleep();
            if !self.signals.take().is_empty() {
                return Err(Error::Interrupted);
            }
        }
    }
}
