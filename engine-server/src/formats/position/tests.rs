//! Positions as people write them.

use minoline_protocol::commands::Solve;
use minoline_protocol::types::{Board, Kind};
use serde_json::json;

use super::finder_options::apply_finder_options;
use super::{PositionError, read, read_board_or_queue};

fn read_rows(text: &str) -> Result<Board, PositionError> {
    Ok(read(text, None)?.setup.board)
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
fn a_hash_starts_a_comment_unless_the_rows_are_drawn_with_it() {
    for text in [
        "# v115@vhAAgH\n4\n__XX______\nTTXXX_XX__",
        "\u{feff}#https://example.org/#?d=v115@vhAAgH\r\n4 # rows\r\n__XX______\r\nTTXXX_XX__\r\n",
        "# TSS\n#\n__XX______ # v115@vhAAgH\nTTXXX_XX__#list",
        "#XXXX______\n__XX______\n# XXXX______\nTTXXX_XX__",
        "##########\n## Title\n##########\n__XX______\nTTXXX_XX__\n#---------",
        "# TSS\n  XX\nTTXXX XX # the floor",
        "# v115@vhAAgH\n4 # rows\n..##......\nTT###.##.. # the floor",
        "# A title\n  ##\nTT### ##",
    ] {
        assert_eq!(rows_of(text), "..GG...... TTGGG.GG..", "{text:?}");
    }
    assert_eq!(rows_of("#........."), "G.........");
    assert_eq!(rows_of("..SS......\n#SS#######"), "..SS...... GSSGGGGGGG");
    assert_eq!(rows_of("#\n# ## ###"), "G......... G.GG.GGG..");

    for text in ["# v115@vhAAgH\nv115@bhF8NeAgH # or v115@vhAAgH", "Setup #3: v115@bhF8NeAgH"] {
        assert_eq!(rows_of(text), "GGGGGG....", "{text:?}");
    }
    assert_eq!(read_board_or_queue("TSS #2 v115@bhF8NeAgH", None), read("v115@bhF8NeAgH", None));
    assert!(read_board_or_queue("# The queue\nTIOSZJL # one bag", None).unwrap().queue_only);
    assert_eq!(read_board_or_queue("# TSS\n4", None).unwrap().clear_lines, Some(4));
    assert_eq!(read("6\nv115@RhF8DeF8NeAgWBAUAAAA", None).unwrap().clear_lines, Some(6));
}

#[test]
fn the_piece_of_a_page_is_dealt_to_a_player_and_has_locked_for_the_solver() {
    let position = read("v110@neF3tbxfI", None).unwrap();
    assert_eq!((position.setup.board, position.setup.queue.as_str()), (read_rows("GGGGGG....").unwrap(), "I"));
    assert_eq!((position.solve.board, position.solve.queue), (read_rows("GGGGGGIIII").ok(), None));

    let quiz = "v115@vhETJYlAFLDmClcJSAVDEHBEooRBToAVBP+tSATj8r?DMD98AQWDKEFBAAA3qBVxBpoBAAA";
    let solve = read(quiz, None).unwrap().solve;
    assert_eq!((solve.hold, solve.queue.as_deref()), (Some(Kind::S), Some("IT")));
    assert_eq!(solve.board, Some(read(quiz, Some(2)).unwrap().setup.board));
}

#[test]
fn a_comment_has_the_options_of_solution_finder() {
    for (comment, expected) in [
        ("4", json!({"height": 4})),
        (" 6 rows, I think", json!({"height": 6})),
        ("100% - it's easy", json!({})),
        ("4 --patterns *p7 --hold avoid", json!({"height": 4, "queue": "*p7", "no_hold": true})),
        ("-c 2 -p 'T,*; I,*' -p OO -H USE -K srs", json!({"height": 2, "queue": "'T,*;I,*';OO"})),
        ("-c2 --hold=no --dro soft", json!({"height": 2, "no_hold": true, "no_half_turns": true})),
        ("-pp list.txt -cb 1 -fc 5 -P 2", json!({})),
        ("#Q=[](T)**", json!({"queue": "#Q=[](T)**"})),
    ] {
        let mut solve = Solve::default();
        assert_eq!(apply_finder_options(comment, &mut solve), None, "{comment}");
        assert_eq!(json!(solve), expected, "{comment}");
    }
    for option in ["-d hard", "--kicks=nokicks", "-H maybe", "-c four"] {
        let unsupported = apply_finder_options(&format!("4 {option}"), &mut Solve::default());
        assert_eq!(unsupported, Some(format!("`{option}`")));
    }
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
        ("XXXX____XX\nTIOSZJL", "line 2 of the position has 7 cells"),
        ("# A title\nXX________\nXX", "line 3 of the position has 2 cells"),
        ("####....##\n#####....##", "line 2 of the position has 11 cells"),
        ("####....##\n# TSS", "line 2 of the position has 5 cells"),
        ("XXXX----XX", "no empty cell, and `-` would fill one"),
        ("# v115@vhAAgH\n", "only comments"),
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
