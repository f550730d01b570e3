//! A connection to an engine, and the state of each game that it reports.

pub mod channel;
pub mod discover;
pub mod ticket;

use std::collections::{HashMap, VecDeque};
use std::io;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use minoline_protocol::text::printable;
use minoline_protocol::wire::{Command, Envelope, Hello, Id, Message, Nothing, Patchable, State};
use serde::Serialize;

use crate::cli::Remote;
use crate::paths;
use crate::wait::Wait;
use channel::{Channel, Custody};

/// Room for a list of as many games as an engine allows.
const LINE_LIMIT: usize = 64 << 20;
const REPLY_PATIENCE: Duration = Duration::from_secs(20);
/// Long enough to type a password for ssh.
const HELLO_PATIENCE: Duration = Duration::from_secs(120);
const GRACE: Duration = Duration::from_secs(3);

#[derive(Debug, thiserror::Error)]
pub enum LinkError {
    #[error("cannot start the engine: {0}")]
    Spawn(io::Error),
    #[error("cannot connect to {}: {source}. {}", path.display(), match source.kind() {
        io::ErrorKind::PermissionDenied => "Its owner can admit you with `minoline serve --group`",
        _ => "Is `minoline serve` running there?",
    })]
    Connect { path: PathBuf, source: io::Error },
    #[error("the connection to the engine has ended ({0}). If a game was unfinished, the next start offers it")]
    Ended(String),
    #[error("the engine does not answer")]
    Silent,
    #[error("the other side does not speak Minoline's protocol: it sent `{0}`")]
    Nonsense(String),
    #[error("the engine speaks protocol version {0}, and this client version {ours}; upgrade the older one", ours = minoline_protocol::VERSION)]
    Version(u64),
    /// The engine's own words.
    #[error("{0}")]
    Refused(String),
}

/// Whether the client's own engine takes other connections.
pub enum Listen<'a> {
    No,
    WhereWatchLooks,
    At(&'a Path),
}

pub struct Incoming {
    pub envelope: Envelope,
    pub line: String,
}

pub struct Link {
    channel: Channel,
    pub hello: Hello,
    games: HashMap<u64, State>,
    inbox: VecDeque<Incoming>,
    last_id: u64,
    /// Why the engine said that it would stop.
    farewell: Option<String>,
}

#[derive(Serialize)]
struct Outgoing<'a> {
    #[serde(flatten)]
    command: &'a Command,
    #[serde(skip_serializing_if = "Option::is_none")]
    game: Option<u64>,
    id: u64,
}

impl Link {
    /// Connects to the engine that `remote` names, or else starts one, and waits for its `hello`.
    pub fn open(remote: &Remote, listen: Listen) -> Result<Self, LinkError> {
        let spawn = |command, own_group| {
            Channel::spawn(command, Custody { own_group, grace: GRACE }, LINE_LIMIT).map_err(LinkError::Spawn)
        };
        let mut link = match (&remote.socket, &remote.engine) {
            (Some(path), _) => Self::connect(path)?,
            (_, Some(command)) => Self::new(spawn(channel::shell(command), false)?),
            _ => {
                let mut engine = std::process::Command::new(&*paths::PROGRAM);
                match listen {
                    Listen::No => engine.arg("engine"),
                    Listen::WhereWatchLooks => engine.args(["engine", "--socket"]),
                    Listen::At(path) => engine.args(["engine", "--socket"]).arg(path),
                };
                Self::new(spawn(engine, true)?)
            }
        };
        match link.wait_for(None, HELLO_PATIENCE)?.envelope.message {
            Message::Hello(hello) if hello.protocol == minoline_protocol::VERSION => link.hello = hello,
            Message::Hello(hello) => return Err(LinkError::Version(hello.protocol)),
            _ => return Err(LinkError::Nonsense("no hello".into())),
        }
        Ok(link)
    }

    /// Does not wait for `hello`.
    pub fn connect(path: &Path) -> Result<Self, LinkError> {
        let channel = UnixStream::connect(path).and_then(|stream| Channel::on_socket(stream, LINE_LIMIT));
        channel.map(Self::new).map_err(|source| LinkError::Connect { path: path.into(), source })
    }

    fn new(channel: Channel) -> Self {
        Self {
            channel,
            hello: Hello::default(),
            games: HashMap::new(),
            inbox: VecDeque::new(),
            last_id: 0,
            farewell: None,
        }
    }

    pub fn state(&self, game: u64) -> Option<&State> {
        self.games.get(&game)
    }

    /// Sends a command and does not wait. Returns the id that its reply will have.
    pub fn send(&mut self, game: Option<u64>, command: &Command) -> Id {
        self.last_id += 1;
        self.channel.send(&Outgoing { command, game, id: self.last_id });
        Id::Number(self.last_id.into())
    }

    /// Sends a command and waits for its reply. Other messages stay for `take`.
    pub fn call(&mut self, game: Option<u64>, command: &Command) -> Result<Incoming, LinkError> {
        let id = self.send(game, command);
        self.wait_for(Some(id), REPLY_PATIENCE)
    }

    /// As `call`, for a command that the game may have moved beyond. Returns whether it was taken.
    pub fn try_call(&mut self, game: u64, command: &Command) -> Result<bool, LinkError> {
        match self.call(Some(game), command) {
            Err(LinkError::Refused(_)) => Ok(false),
            result => result.map(|_| true),
        }
    }

    /// Sends a command that starts a game. Returns the game's number and its secret.
    pub fn start(&mut self, game: Option<u64>, command: &Command) -> Result<(u64, Option<String>), LinkError> {
        let reply = self.call(game, command)?;
        match reply.envelope.message {
            Message::Snapshot { game, secret, .. } => Ok((game, secret)),
            _ => Err(LinkError::Nonsense(printable(&reply.line, 80))),
        }
    }

    /// Sends `close` or `unwatch`, and forgets the game and its opponent.
    pub fn let_go(&mut self, game: u64, command: fn(Nothing) -> Command) {
        self.send(Some(game), &command(Nothing {}));
        self.forget(game);
    }

    /// Returns the game's last state.
    fn forget(&mut self, game: u64) -> Option<State> {
        let state = self.games.remove(&game)?;
        state.r#match.iter().for_each(|versus| drop(self.games.remove(&versus.opponent)));
        Some(state)
    }

    fn wait_for(&mut self, id: Option<Id>, patience: Duration) -> Result<Incoming, LinkError> {
        let give_up = Instant::now() + patience;
        loop {
            let at = self.inbox.iter().position(|incoming| !incoming.envelope.push && incoming.envelope.id == id);
            if let Some(reply) = at.and_then(|at| self.inbox.remove(at)) {
                return match &reply.envelope.message {
                    Message::Error { message, .. } => {
                        Err(LinkError::Refused(printable(without_line_number(message), 500)))
                    }
                    _ => Ok(reply),
                };
            }
            if Instant::now() >= give_up {
                return Err(LinkError::Silent);
            }
            let mut wait = Wait::default();
            self.channel.add_to(&mut wait);
            wait.until(Some(give_up));
            wait.sleep();
            self.receive()?;
        }
    }

    pub fn add_to<'a>(&'a self, wait: &mut Wait<'a>) {
        self.channel.add_to(wait);
        wait.until(self.has_messages().then(Instant::now));
    }

    pub fn has_messages(&self) -> bool {
        !self.inbox.is_empty()
    }

    /// The next message. Its game's state has it already, and maybe later ones too.
    pub fn take(&mut self) -> Option<Incoming> {
        self.inbox.pop_front()
    }

    /// Takes in what has arrived.
    pub fn receive(&mut self) -> Result<(), LinkError> {
        self.channel.exchange();
        let before = self.inbox.len();
        while let Some(line) = self.channel.lines.next_line() {
            let line = match line.text {
                Ok(_) if !line.complete => break,
                Ok(text) => text.to_owned(),
                Err(error) => return Err(LinkError::Nonsense(error.to_string())),
            };
            let envelope = serde_json::from_str(&line).and_then(|envelope| self.mirror(&envelope).map(|()| envelope));
            let envelope = envelope.map_err(|_| LinkError::Nonsense(printable(&line, 80)))?;
            self.inbox.push_back(Incoming { envelope, line });
        }
        if self.channel.lines.has_ended() && self.inbox.len() == before {
            let cause = self.farewell.take().or_else(|| self.channel.post_mortem());
            return Err(LinkError::Ended(cause.unwrap_or_else(|| "it was closed without a word".into())));
        }
        Ok(())
    }

    fn mirror(&mut self, envelope: &Envelope) -> serde_json::Result<()> {
        match &envelope.message {
            Message::Snapshot { game, state, .. } => drop(self.games.insert(*game, State::clone(state))),
            Message::Delta { game, patch, .. } => {
                self.games.get_mut(game).map_or(Ok(()), |state| state.apply(patch))?
            }
            Message::Bye { reason } => self.farewell = Some(printable(reason, 200)),
            _ => {}
        }
        Ok(())
    }
}

/// The user did not write the line that the engine counts.
fn without_line_number(message: &str) -> &str {
    message.strip_prefix("line ").and_then(|rest| rest.split_once(": ")).map_or(message, |(_, cause)| cause)
}
