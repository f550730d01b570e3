//! Starts an engine, or joins the one that the user has named.

use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use minoline_protocol::client::{Client, ClientError, Connection};
use minoline_protocol::process::shell;

use super::discover;
use super::remote::Remote;
use crate::calls::wait_for_greeting;
use crate::error::Error;
use crate::paths;
use crate::ui::Ui;

/// A subcommand without a screen gives up on an engine that takes longer than this over a reply.
const REPLY_TIMEOUT: Duration = Duration::from_secs(20);

/// Whether the client's own engine takes other connections.
pub enum Listen<'a> {
    No,
    /// It listens in the runtime folder, where `minoline watch` finds it.
    WhereWatchLooks,
    At(&'a Path),
}

/// Joins the engine that `remote` names, or else starts one, and waits for its `hello`.
pub fn open(remote: &Remote, listen: Listen) -> Result<Client, ClientError> {
    greet(connect(remote, listen)?)
}

/// Joins the engine at `socket`. If there is none yet, starts one that listens there for others to join.
pub fn open_shared(ui: &mut Ui, socket: &Path) -> Result<Client, Error> {
    let connection = if discover::is_live(socket) {
        Connection::connect(socket)?
    } else {
        connect(&Remote::default(), Listen::At(socket))?
    };
    wait_for_greeting(ui, &connection)?;
    Ok(greet(connection)?)
}

/// Starts an engine that nobody else can reach.
pub fn open_private(ui: &mut Ui) -> Result<Client, Error> {
    let connection = connect(&Remote::default(), Listen::No)?;
    wait_for_greeting(ui, &connection)?;
    Ok(greet(connection)?)
}

fn greet(connection: Connection) -> Result<Client, ClientError> {
    let mut client = Client::new(connection)?;
    client.set_timeout(Some(REPLY_TIMEOUT));
    // Lines that were read along with the `hello` would not wake a sleep, so they are taken in now.
    client.receive()?;
    Ok(client)
}

/// Does as [`open`] does, but returns the bare connection and does not wait for `hello`.
pub fn connect(remote: &Remote, listen: Listen) -> Result<Connection, ClientError> {
    if let Some(socket) = &remote.socket {
        return Connection::connect(socket);
    }
    if let Some(command_line) = &remote.engine {
        // The command stays in the terminal's process group, so that ssh can ask for a password.
        return Connection::spawn(shell(command_line));
    }
    Connection::spawn(own_engine(listen))
}

fn own_engine(listen: Listen) -> Command {
    let mut command = Command::new(&*paths::PROGRAM);
    match listen {
        Listen::No => command.arg("engine"),
        Listen::WhereWatchLooks => command.args(["engine", "--socket"]),
        Listen::At(socket) => command.args(["engine", "--socket"]).arg(socket),
    };
    // In a group of its own, the engine gets none of the terminal's signals.
    command.process_group(0);
    command
}
