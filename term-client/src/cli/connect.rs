//! `minoline connect`: copies stdin to an engine's socket, and the socket to stdout.

use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::thread;

use minoline_protocol::client::ClientError;

use crate::engine::discover;
use crate::error::{Error, Result};
use crate::paths;

const BUFFER_BYTES: usize = 64 << 10;

pub fn run(socket: Option<PathBuf>) -> Result<()> {
    let path = match socket {
        Some(path) => path,
        None => find_engine()?,
    };
    let cannot_connect = |source| ClientError::connect(&path, source);
    let from_engine = UnixStream::connect(&path).map_err(cannot_connect)?;
    let to_engine = from_engine.try_clone().map_err(cannot_connect)?;

    thread::spawn(move || {
        let _ = forward(io::stdin(), &to_engine);
        // The engine then finishes its replies and closes, which ends the other direction too.
        let _ = to_engine.shutdown(Shutdown::Write);
    });
    forward(from_engine, io::stdout()).map_err(Error::output)
}

/// Copies until `from` ends or fails. Each read is passed on at once, since someone may be waiting for it.
fn forward(mut from: impl Read, mut to: impl Write) -> io::Result<()> {
    let mut buffer = vec![0; BUFFER_BYTES];
    while let Ok(count @ 1..) = from.read(&mut buffer) {
        to.write_all(&buffer[..count])?;
        to.flush()?;
    }
    Ok(())
}

/// Returns the socket of `serve`, or else that of the only engine that is running.
fn find_engine() -> Result<PathBuf> {
    let daemon = paths::daemon_socket()?;
    if discover::is_live(&daemon) {
        return Ok(daemon);
    }

    let mut sockets = discover::sockets_in(&paths::runtime_dir()?);
    sockets.retain(|path| discover::is_live(path));
    match sockets.as_slice() {
        [] => Err(Error::NoEngine),
        [only] => Ok(only.clone()),
        several => {
            let lines: Vec<_> = several.iter().map(|path| format!("  {}", path.display())).collect();
            Err(Error::SeveralEngines(lines.join("\n")))
        }
    }
}
