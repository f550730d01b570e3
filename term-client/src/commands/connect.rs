//! `connect`: stdin to a socket, and the socket to stdout.

use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;

use minoline_protocol::client::ClientError;

use crate::engine::discover;
use crate::error::{Error, Result};
use crate::paths;

pub fn run(socket: Option<PathBuf>) -> Result<()> {
    let path = socket.map_or_else(find_engine, Ok)?;
    let failed = |source| ClientError::connect(&path, source);
    let stream = UnixStream::connect(&path).map_err(failed)?;
    let sender = stream.try_clone().map_err(failed)?;
    std::thread::spawn(move || {
        // The engine finishes its replies and closes, which ends the other direction too.
        let _ = forward(io::stdin(), &sender);
        let _ = sender.shutdown(Shutdown::Write);
    });
    forward(stream, io::stdout()).map_err(Error::output)
}

/// Until `from` ends or fails. Each part goes on at once.
fn forward(mut from: impl Read, mut to: impl Write) -> io::Result<()> {
    let mut buffer = vec![0; 64 << 10];
    while let Ok(count @ 1..) = from.read(&mut buffer) {
        to.write_all(&buffer[..count])?;
        to.flush()?;
    }
    Ok(())
}

fn find_engine() -> Result<PathBuf> {
    let daemon = paths::daemon_socket()?;
    if discover::is_live(&daemon) {
        return Ok(daemon);
    }
    let mut live = discover::sockets_in(&paths::runtime_dir()?);
    live.retain(|path| discover::is_live(path));
    match &live[..] {
        [] => Err(Error::NoEngine),
        [only] => Ok(only.clone()),
        several => Err(Error::SeveralEngines(
            several.iter().map(|path| format!("  {}", path.display())).collect::<Vec<_>>().join("\n"),
        )),
    }
}
