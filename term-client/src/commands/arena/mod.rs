//! `arena`: two bots, many rounds, no terminal.

mod report;

use std::time::Duration;

use minoline_protocol::wire::{Clock, Command, NewMatch, Nothing, Status};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use super::{note, say};
use crate::bots::{self, Bridge, Entrant, LEVELS};
use crate::cli::Arena;
use crate::error::{Error, Result};
use crate::link::{Link, Listen};
use crate::terminal::TerminalError;
use crate::wait::{Signals, Wait};
use report::Report;

struct Referee {
    link: Link,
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
    let link = Link::open(&args.remote, Listen::WhereWatchLooks)?;
    let mut referee = Referee { link, bots: [start(&args.a)?, start(&args.b)?], signals };
    referee.wait_for_bots()?;

    let names = referee.bots.each_ref().map(|bot| bot.name.clone());
    let [player, opponent] = names.clone().map(Some);
    let Arena { seed, record, .. } = *args;
    let spec = NewMatch {
        clock: Clock::Realtime,
        seed,
        player,
        opponent,
        record,
        piece_limit: Some(args.piece_limit),
        ..NewMatch::default()
    };
    let (game, _) = referee.link.start(None, &Command::NewMatch(Box::new(spec)))?;
    let games = [game, game + 1];
    referee.bots.iter_mut().zip(games).for_each(|(bot, game)| bot.game = Some(game));

    let mut report = Report::new(names, [&args.a, &args.b]);
    for round in 1..=args.games {
        if round > 1 {
            referee.bots.iter_mut().try_for_each(Bridge::revive)?;
            referee.wait_for_bots()?;
            referee.link.call(Some(game), &Command::Rematch(Nothing {}))?;
        }
        referee.run_until(|referee| {
            games.iter().all(|&game| referee.link.state(game).is_none_or(|state| state.status == Status::Over))
        })?;
        if let [Some(a), Some(b)] = games.map(|game| referee.link.state(game)) {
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
            self.link.receive()?;
            while let Some(incoming) = self.link.take() {
                self.bots.iter_mut().for_each(|bot| bot.hear(&incoming.envelope, &mut self.link));
            }
            // Neither bot is always the first to move.
            let first =
                self.bots[0].game.and_then(|game| self.link.state(game)).map_or(0, |state| state.pieces as usize % 2);
            [first, 1 - first].into_iter().try_for_each(|seat| self.bots[seat].run(&mut self.link))?;
            if is_done(self) {
                return Ok(());
            }
            let mut wait = Wait::default();
            self.link.add_to(&mut wait);
            self.bots.iter().for_each(|bot| bot.add_to(&mut wait));
            self.signals.add_to(&mut wait);
            wait.sleep();
            if !self.signals.take().is_empty() {
                return Err(Error::Interrupted);
            }
        }
    }
}
