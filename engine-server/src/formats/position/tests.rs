//! Positions as people write them.

use minoline_protocol::types::{Board, Kind};

use super::rows::Rows;
use super::{PositionError, read, read_board_or_queue};

fn read_rows(text: &str) -> Result<Board, PositionError> {
    Ok(Rows::read(text)?.board)
}

fn rows_of(text: &str) -> String {
    let board = read_rows(text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
    let top_first: Vec<String> = board.rows().iter().rev().map(ToString::to_string).collect();
    top_first.join(" ")
}

#[test]
fn rows_are_read_however_they_are_written() {
    for text in [
        "..GG......\nTTGGG.GG..",
        "__XX______\nTTXXX_XX__\n",
        "  ##      \ntt### ##  \n",
        "  XX\nTTXXX XX",
        "  XX\nTTXXX_XX__",
        "\u{feff}\r\n__xx______ \t\r\n\r\nttxxx_xx__\r\n\r\n",
        "__XX______\rTTXXX_XX__\r",
        "__XX______ TTXXX_XX__",
        "4\n__XX______\nTTXXX_XX__",
        "```text\n\t··██······\n\tTT███·██··\n```",
        "..........\n..**......\nTT***.**..",
    ] {
        assert_eq!(rows_of(text), "..GG...... TTGGG.GG..", "{text:?}");
    }
    assert_eq!(rows_of("XXXXXXXXXX"), "GGGGGGGGGG");
    assert_eq!(rows_of("X___ XX_X"), "G... GG.G");
    assert_eq!(rows_of(" X...  XX.. XXXX"), "G... GG.. GGGG");
    assert_eq!(read("4\nXX________", None).unwrap().clear_lines, Some(4));
}

#[test]
fn a_mistake_gets_its_line_and_cause() {
    for (text, cause) in [
        (" \n", "the text is empty"),
        ("XX________\n\nXX_______", "line 3 of the position has 9 cells, and its longest row has 10"),
        ("XX________\nXX_________", "line 2 of the position has 11 cells"),
        ("X___ XX_XX", "row 1 of the position has 4 cells, and its longest row has 5"),
        ("XXXX____XX XXX", "row 2 of the position has 3 cells"),
        ("XXXX____XX\nXXXX____XX XXX___", "row 2 in line 2 of the position has 6 cells"),
        ("See you there.", "line 1 of the position, `See you there.`, is neither"),
        ("X._", "line 1 of the position has 3 cells"),
        ("hello", "line 1 of the position, `hello`, is neither"),
        ("1110001111", "is neither"),
        ("XX\tXX", "is neither"),
        ("XX\x1b[2J", "`XX?[2J`"),
        (&"X_________\n".repeat(41), "more than 40 rows"),
        ("v115@vhAAg", "cut short in page 1"),
    ] {
        let error = read(text, None).unwrap_err().to_string();
        assert!(error.contains(cause), "{text:?}: {error}");
    }
}

#[test]
fn a_page_deals_its_quiz_or_else_the_pieces_that_follow() {
    let quiz = "v115@vhETJYlAFLDmClcJSAVDEHBEooRBToAVBP+tSATj8r?DMD98AQWDKEFBAAA3qBVxBpoBAAA";
    let position = read(quiz, Some(2)).unwrap();
    assert_eq!((position.setup.hold, position.setup.queue.as_str()), (Some(Kind::S), "IT"));
    assert_eq!((position.page, position.pages, position.comment.as_deref()), (2, 5, Some("well done")));
    assert_eq!(read(quiz, Some(6)).unwrap_err().to_string(), "there is no page 6; the position has pages 1 to 5");

    assert_eq!(read("v110@neF3tbxfI", None).unwrap().setup.queue, "I");
}

#[test]
fn one_line_is_a_queue_or_a_row_or_is_refused_as_words() {
    for text in ["TIOSZJL", "tioszjl\r\n", "\u{feff} TIOSZJL ", "T, I, O, S, Z, J, L", "TIO SZJL"] {
        let position = read_board_or_queue(text, None).unwrap();
        assert!(position.queue_only && position.setup.board.rows().is_empty(), "{text:?}");
        assert_eq!(position.setup.queue, "TIOSZJL");
    }
    for text in ["IIII......", "LLL    JJJ", "IIII OOLLL", "XXXXXX", "GGGGGGGGGG", "1111__1111", "LL\nLLLL", "4\n"] {
        assert_eq!(read_board_or_queue(text, None), Ok(read(text, None).unwrap()), "{text:?}");
    }
    for text in ["OK", "no", "gg", "k", "42", "?", "good.", "so long", "TIOSZJK"] {
        assert!(matches!(read_board_or_queue(text, None), Err(PositionError::Words(_))), "{text:?}");
    }
    assert_eq!(read_board_or_queue(&"T".repeat(10_001), None), Err(PositionError::LongQueue(10_000)));
}
