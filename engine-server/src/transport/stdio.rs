//! Stdin and stdout as a stream, whether they are pipes, sockets, files or a terminal.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::FileTypeExt;

use rustix::fs::{OFlags, fcntl_getfl, fcntl_setfl};

use super::stream::{OriginalFlags, Source, Stream};

pub fn open() -> io::Result<Stream> {
    let mut input = File::from(io::stdin().as_fd().try_clone_to_owned()?);
    let output = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    if input.is_terminal() {
        input = pipe_from(input)?;
    }

    // Stdin and stdout may be one socket, so both sets of flags are read before either is changed.
    let mut original_flags = Vec::new();
    for file in [&input, &output] {
        if source_of(file)? != Source::File {
            original_flags.push(OriginalFlags { file: file.try_clone()?, flags: fcntl_getfl(file)? });
        }
    }
    for original in &original_flags {
        fcntl_setfl(&original.file, original.flags | OFlags::NONBLOCK)?;
    }

    let source = source_of(&input)?;
    Ok(Stream::on_stdio(input, source, output, original_flags))
}

fn source_of(file: &File) -> io::Result<Source> {
    let kind = file.metadata()?.file_type();
    if kind.is_fifo() {
        return Ok(Source::Bytes);
    }
    Ok(if kind.is_socket() { Source::Packets } else { Source::File })
}

/// A terminal left non-blocking by a killed engine would break the shell. So a thread reads it as
/// it is, and copies it into a pipe.
fn pipe_from(mut terminal: File) -> io::Result<File> {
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
