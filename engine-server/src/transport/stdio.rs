//! Stdin and stdout as a connection, whether they are pipes, sockets, files or a terminal.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::FileTypeExt;

use rustix::fs::{OFlags, fcntl_getfl, fcntl_setfl};

use super::connection::Connection;

/// A stream that other processes share, made non-blocking until this is dropped.
pub struct Borrowed {
    file: File,
    flags: OFlags,
}

impl Drop for Borrowed {
    fn drop(&mut self) {
        let _ = fcntl_setfl(&self.file, self.flags);
    }
}

pub fn open() -> io::Result<Connection> {
    let mut input = File::from(io::stdin().as_fd().try_clone_to_owned()?);
    let output = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    if input.is_terminal() {
        input = pump(input)?;
    }
    // Stdin and stdout may be one socket, so both sets of flags are read before either is changed.
    let mut borrowed = Vec::new();
    for file in [&input, &output] {
        if can_poll(file)? {
            borrowed.push(Borrowed { file: file.try_clone()?, flags: fcntl_getfl(file)? });
        }
    }
    for stream in &borrowed {
        fcntl_setfl(&stream.file, stream.flags | OFlags::NONBLOCK)?;
    }
    let polls_input = can_poll(&input)?;
    Ok(Connection::new(input, polls_input, Some(output), borrowed))
}

fn can_poll(file: &File) -> io::Result<bool> {
    let kind = file.metadata()?.file_type();
    Ok(kind.is_fifo() || kind.is_socket())
}

/// A terminal left non-blocking by a killed engine would break the shell, so a thread reads it.
fn pump(mut terminal: File) -> io::Result<File> {
    let (reader, mut writer) = io::pipe()?;
    std::thread::Builder::new().spawn(move || {
        let mut buffer = [0; 4096];
        while let Ok(count @ 1..) = terminal.read(&mut buffer) {
            if writer.write_all(&buffer[..count]).is_err() {
                break;
            }
        }
    })?;
    Ok(OwnedFd::from(reader).into())
}
