//! A program on a pseudo-terminal, and the screen that its output makes.

use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::process::ExitStatus;
use std::time::Instant;

use pty_process::Size;
use rustix::event::{PollFd, PollFlags};
use rustix::termios::{LocalModes, tcgetattr};

use super::{Home, PATIENCE, Running};

pub struct Pty {
    pub master: pty_process::blocking::Pty,
    pub process: Running,
    parser: vt100::Parser,
    /// All that the program has written.
    pub output: Vec<u8>,
}

fn side(cells: u16) -> NonZeroU16 {
    cells.try_into().unwrap()
}

impl Home {
    /// Runs a shell command line on an 80x24 terminal.
    pub fn terminal(&self, line: &str) -> Pty {
        let (master, slave) = pty_process::blocking::open().unwrap();
        master.resize(Size::new(24, 80)).unwrap();
        let shell = pty_process::blocking::Command::new("sh").args(["-c", line]);
        let child = shell.env_clear().envs(self.environment()).current_dir(self.path("")).spawn(slave).unwrap();
        Pty { master, process: Running(child), parser: vt100::Parser::new(side(24), side(80), 0), output: Vec::new() }
    }

    /// Starts `minoline play`, and waits for the game.
    pub fn play(&self, options: &str) -> Pty {
        let mut pty = self.terminal(&format!("exec minoline play {options}"));
        pty.see("NEXT");
        pty
    }

    /// The process number of the one client's own engine, which is in its socket's name.
    pub fn engine_pid(&self) -> u32 {
        self.list("run")[0].trim_end_matches(".sock").parse().unwrap()
    }

    /// Watches the game of the one client's own engine.
    pub fn spy(&self) -> super::Peer {
        let mut peer = super::Peer::connect(&self.path(&format!("run/{}.sock", self.engine_pid()))).greeted();
        let games = peer.call(super::command("list"));
        peer.watch(games["games"][0]["game"].as_u64().unwrap());
        peer
    }
}

impl Pty {
    pub fn keys(&mut self, keys: &str) -> &mut Self {
        self.master.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn resize(&mut self, columns: u16, rows: u16) -> &mut Self {
        self.parser.screen_mut().set_size(side(rows), side(columns));
        self.master.resize(Size::new(rows, columns)).unwrap();
        self
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.parser.screen()
    }

    /// The screen, with `#` for a coloured space.
    pub fn text(&self) -> String {
        let (rows, columns) = self.screen().size();
        let cell = |row, column| match self.screen().cell(row, column).unwrap() {
            cell if cell.bgcolor() != vt100::Color::Default => "#",
            cell if cell.has_contents() || cell.is_wide_continuation() => cell.contents(),
            _ => " ",
        };
        (0..rows.get())
            .map(|row| (0..columns.get()).map(|column| cell(row, column)).collect::<String>() + "\n")
            .collect()
    }

    /// Returns false once the program has closed the terminal.
    #[track_caller]
    fn pump(&mut self, give_up: Instant) -> bool {
        let left = give_up.saturating_duration_since(Instant::now());
        let ready =
            rustix::event::poll(&mut [PollFd::new(&self.master, PollFlags::IN)], Some(&left.try_into().unwrap()));
        assert!(ready != Ok(0) && !left.is_zero(), "gave up at this screen:\n{}", self.text());
        let mut buffer = [0; 65536];
        let count = self.master.read(&mut buffer).unwrap_or(0);
        self.parser.process(&buffer[..count]);
        self.output.extend_from_slice(&buffer[..count]);
        count > 0
    }

    fn is_in_an_update(&self) -> bool {
        self.output.windows(8).rfind(|bytes| bytes.starts_with(b"\x1b[?2026")).is_some_and(|mark| mark.ends_with(b"h"))
    }

    #[track_caller]
    pub fn until(&mut self, is_done: impl Fn(&Self) -> bool) -> &mut Self {
        let give_up = Instant::now() + PATIENCE;
        while self.is_in_an_update() || !is_done(self) {
            assert!(self.pump(give_up), "the program ended at this screen:\n{}", self.text());
        }
        self
    }

    /// Waits for `text`, with any run of spaces and line ends counting as one space.
    #[track_caller]
    pub fn see(&mut self, text: &str) -> &mut Self {
        self.until(|pty| pty.text().split_whitespace().collect::<Vec<_>>().join(" ").contains(text))
    }

    /// Picks the menu row that has `label`.
    #[track_caller]
    pub fn select(&mut self, label: &str) -> &mut Self {
        let row_of =
            |pty: &Self, part: &str| pty.text().lines().position(|line| line.contains(part) && !line.contains("Esc"));
        self.until(|pty| row_of(pty, label).is_some() && pty.selected_row().is_some());
        while self.selected_row() != row_of(self, label) {
            let before = self.selected_row();
            self.keys("\x1b[B").until(|pty| pty.selected_row().is_some() && pty.selected_row() != before);
        }
        self
    }

    pub fn selected_row(&self) -> Option<usize> {
        let (rows, columns) = self.screen().size();
        (0..rows.get()).position(|row| self.screen().cell(row, columns.get() / 2).unwrap().inverse())
    }

    #[track_caller]
    pub fn assert_restored(&self) {
        assert!(!self.screen().alternate_screen() && !self.screen().hide_cursor());
        assert!(tcgetattr(&self.master).unwrap().local_modes.contains(LocalModes::ICANON | LocalModes::ECHO));
        let output = String::from_utf8_lossy(&self.output);
        assert_eq!(output.matches("\x1b[>15u").count(), output.matches("\x1b[<1u").count());
    }

    /// Waits for the program to end, and checks that it gave the terminal back.
    #[track_caller]
    pub fn end(&mut self) -> ExitStatus {
        let give_up = Instant::now() + PATIENCE;
        while self.pump(give_up) {}
        self.assert_restored();
        self.process.wait()
    }
}
