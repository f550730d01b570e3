//! The solver's help: whether a perfect clear is still possible, and how. It searches in the background.

use minoline_protocol::commands::{Cancel, Solve};
use minoline_protocol::messages::{Message, Placement, Solved};
use minoline_protocol::types::{Action, Board, Cell, GameId, JobId, Kind, Row, State};

use crate::app::App;
use crate::config::keys::{Control, Keymap, Tool};
use crate::draw::text::key_label;
use crate::error::Result;

#[derive(Clone, Copy, Default, PartialEq)]
enum Showing {
    #[default]
    Nothing,
    /// This says only yes or no, and goes when the position changes.
    Verdict,
    /// These two follow the game, with a new search for each position.
    NextPiece,
    AllPieces,
}

/// What a search depends on. A move of the piece changes none of it.
#[derive(PartialEq)]
struct Problem {
    board: Board,
    piece: Option<Kind>,
    hold: Option<Kind>,
    can_hold: bool,
    next: Vec<Kind>,
}

impl Problem {
    fn of(state: &State) -> Self {
        let piece = state.piece.as_ref().map(|piece| piece.r#type);
        Self { board: state.board.clone(), piece, hold: state.hold, can_hold: state.can_hold, next: state.next.clone() }
    }
}

enum Search {
    Running(JobId),
    Done(Solved),
    Failed(String),
}

#[derive(Default)]
pub struct ClearHint {
    showing: Showing,
    search: Option<(Problem, Search)>,
}

/// Searching.
impl ClearHint {
    pub fn toggle_verdict(&mut self, app: &mut App) {
        self.stop_search(app);
        self.showing = if self.showing == Showing::Verdict { Showing::Nothing } else { Showing::Verdict };
    }

    /// The search starts anew, because its keys lead from where the piece is.
    pub fn show_more(&mut self, app: &mut App) {
        self.stop_search(app);
        self.showing = match self.showing {
            Showing::Nothing | Showing::Verdict => Showing::NextPiece,
            Showing::NextPiece => Showing::AllPieces,
            Showing::AllPieces => Showing::Nothing,
        };
    }

    pub fn is_shown(&self) -> bool {
        self.showing != Showing::Nothing
    }

    /// Drops the search of a position that has gone, and starts the one that is due.
    pub fn follow(&mut self, app: &mut App, game: GameId) -> Result<()> {
        // The player's keys go first.
        if !self.is_shown() || app.has_events() || app.client.awaits_reply() {
            return Ok(());
        }
        let Some(problem) = app.client.state(game).map(Problem::of) else { return Ok(()) };
        if self.search.as_ref().is_some_and(|(searched, _)| *searched != problem) {
            self.stop_search(app);
            if self.showing == Showing::Verdict {
                self.showing = Showing::Nothing;
            }
        }

        if self.is_shown() && self.search.is_none() && problem.piece.is_some() {
            let mut solve = Solve::default();
            solve.background = true;
            match app.call_or_tell(game, solve)?.and_then(|reply| reply.job()) {
                Some(job) => self.search = Some((problem, Search::Running(job))),
                None => self.showing = Showing::Nothing,
            }
        }
        Ok(())
    }

    pub fn stop_search(&mut self, app: &mut App) {
        if let Some((_, Search::Running(job))) = self.search.take() {
            app.client.send(None, Cancel::new(job));
        }
    }

    pub fn note_message(&mut self, message: &Message) {
        let Some((_, search)) = &mut self.search else { return };
        let &mut Search::Running(job) = search else { return };
        match message {
            Message::Solved(solved) if solved.job == Some(job) => *search = Search::Done(solved.clone()),
            Message::JobFailed(failed) if failed.job == job => *search = Search::Failed(failed.message.clone()),
            _ => {}
        }
    }
}

/// Showing.
impl ClearHint {
    /// Returns the state with the solution as its outline, if there is one to show.
    pub fn with_outline(&self, state: &State) -> Option<State> {
        let Some((problem, Search::Done(solved))) = &self.search else { return None };
        let solution = solved.solutions.first().filter(|_| *problem == Problem::of(state))?;
        let outline = match self.showing {
            Showing::Nothing | Showing::Verdict => return None,
            Showing::NextPiece => board_of(solution.moves.first()?, state.width as usize)?,
            Showing::AllPieces => solution.outline.clone(),
        };

        let mut shown = state.clone();
        shown.goal.get_or_insert_default().outline = Some(outline);
        Some(shown)
    }

    /// Returns the line that takes the place of the hints.
    pub fn status(&self, keymap: &Keymap, has_unicode: bool) -> Option<String> {
        let solved = match &self.search.as_ref()?.1 {
            Search::Running(_) => return Some("Looking for a perfect clear…".into()),
            Search::Failed(cause) => return Some(cause.clone()),
            Search::Done(solved) => solved,
        };
        let Some(solution) = solved.solutions.first() else { return Some(why_none(solved)) };

        let pieces = solution.moves.len();
        if self.showing == Showing::Verdict {
            let key = keymap.keys(Control::Tool(Tool::ShowClear)).next();
            let offer = key.map(|key| format!(". {} shows it", key_label(key, has_unicode))).unwrap_or_default();
            return Some(format!("Yes, a perfect clear in {pieces}{offer}"));
        }

        let first = solution.moves.first()?;
        let keys = keys_of(first.path.as_deref().unwrap_or_default(), keymap, has_unicode);
        let hold = if first.hold { "Hold for " } else { "" };
        Some(format!("{hold}{}:  {keys}  ({pieces} to go)", first.location.r#type.letter()))
    }
}

fn why_none(solved: &Solved) -> String {
    match (solved.height, solved.pieces) {
        (Some(_), _) => "No perfect clear with the pieces in view".into(),
        (None, Some(pieces)) => format!("Too early to tell: a clear takes {pieces}"),
        (None, None) => "No perfect clear from this board".into(),
    }
}

fn board_of(placement: &Placement, width: usize) -> Option<Board> {
    let empty_row: Row = ".".repeat(width).parse().ok()?;
    let mut rows = Vec::new();
    for [x, y] in placement.cells {
        let y = usize::try_from(y).ok()?;
        rows.resize(rows.len().max(y + 1), empty_row);
        rows[y].set_cell(x as usize, Cell::Piece(placement.location.r#type));
    }
    Some(rows.into_iter().collect())
}

/// Names the player's own keys. A key that is struck several times in a row is named once, with the count.
fn keys_of(path: &[Action], keymap: &Keymap, has_unicode: bool) -> String {
    let mut words = Vec::new();
    for run in path.chunk_by(|one, other| one == other) {
        let control = Control::Game(run[0]);
        let key = keymap.keys(control).next().map_or(control.label().into(), |key| key_label(key, has_unicode));
        words.push(if run.len() > 1 { format!("{key} x{}", run.len()) } else { key });
    }
    words.join(", ")
}
