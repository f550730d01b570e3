//! Tells roughly how long a message is as JSON, without encoding it.

use minoline_protocol::messages::{CatalogEntry, Message, Page, Placement};

/// A message above this size is encoded off the event loop, and is refused if memory is short.
pub const LARGE_MESSAGE_BYTES: usize = 32 << 10;

/// A save is counted by the undo positions that it holds.
pub fn rough_size(message: &Message) -> usize {
    match message {
        Message::Delta(delta) => 40 * delta.events.len() + delta.moves.as_deref().map_or(0, size_of_moves),
        Message::Placements(placements) => size_of_moves(&placements.moves),
        Message::Stepped(stepped) => {
            let arrays = stepped.arrays.values().chain(stepped.final_arrays.iter().flat_map(|arrays| arrays.values()));
            // Base64 is copied as it is, which takes an eighth of the time. Its batch is charged for its memory.
            arrays.map(|array| array.data.len()).sum::<usize>() / 8
        }
        Message::Pages(fumen) => fumen.pages.iter().map(size_of_page).sum(),
        Message::Solved(solved) => 4000 * solved.solutions.len() + 20 * solved.failures.len(),
        Message::Reviewed(review) => 1000 * review.mistakes.len() + 8 * review.losses.len(),
        Message::Drills(list) => 700 * list.drills.len(),
        Message::Games(list) => 130 * (list.games.len() + list.matches.len()),
        Message::Scores(list) => 250 * list.scores.len(),
        Message::Unfinished(list) => 130 * list.replays.len(),
        Message::Stats(stats) => stats.summaries.iter().map(|summary| 300 + 120 * summary.points.len()).sum(),
        Message::History(page) => 300 * page.games.len(),
        Message::Replays(page) => 300 * page.replays.len(),
        Message::Catalog(catalog) => catalog.games.iter().map(size_of_game).sum(),
        Message::Saved(saved) => 2000 * saved.save["game"]["history"].as_array().map_or(0, Vec::len),
        _ => 0,
    }
}

fn size_of_moves(moves: &[Placement]) -> usize {
    130 * moves.len()
}

fn size_of_page(page: &Page) -> usize {
    // A quiz is there twice: as text in the comment, and as a field.
    150 + 18 * page.board.rows().len() + 2 * page.comment.len()
}

fn size_of_game(game: &CatalogEntry) -> usize {
    let setup = game.options.as_ref().and_then(|options| options.setup.as_ref());
    600 + setup.map_or(0, |setup| setup.queue.len())
}
