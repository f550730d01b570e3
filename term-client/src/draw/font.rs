//! Digits and a few letters, made of dots.

use std::iter::repeat_n;

/// A glyph is this many dots high.
pub const DOTS_HIGH: i32 = 5;

/// Returns one row of a text whose dots are `scale` pixels wide, as block characters and spaces.
pub fn row(text: &str, scale: i32, row: i32) -> String {
    let mut blocks = String::new();
    for character in text.chars() {
        if !blocks.is_empty() {
            blocks.extend(repeat_n(' ', scale as usize));
        }
        let dots = glyph(character);
        for column in 0..dots[0].len() {
            let is_set = |pixel_row: i32| {
                let dot_row = dots.get((pixel_row / scale) as usize);
                dot_row.is_some_and(|dot_row| dot_row.as_bytes()[column] == b'#')
            };
            let block = match (is_set(2 * row), is_set(2 * row + 1)) {
                (true, true) => '█',
                (true, false) => '▀',
                (false, true) => '▄',
                (false, false) => ' ',
            };
            blocks.extend(repeat_n(block, scale as usize));
        }
    }
    blocks
}

/// The rows of a character from the top, with `#` for a dot.
type Glyph = [&'static str; DOTS_HIGH as usize];

/// A character that has no glyph is a filled box.
pub fn glyph(character: char) -> Glyph {
    match character {
        '0' => ["###", "#.#", "#.#", "#.#", "###"],
        '1' => [".#.", "##.", ".#.", ".#.", "###"],
        '2' => ["###", "..#", "###", "#..", "###"],
        '3' => ["###", "..#", ".##", "..#", "###"],
        '4' => ["#.#", "#.#", "###", "..#", "..#"],
        '5' => ["###", "#..", "###", "..#", "###"],
        '6' => ["###", "#..", "###", "#.#", "###"],
        '7' => ["###", "..#", "..#", "..#", "..#"],
        '8' => ["###", "#.#", "###", "#.#", "###"],
        '9' => ["###", "#.#", "###", "..#", "###"],
        ':' => [".", "#", ".", "#", "."],
        '.' => [".", ".", ".", ".", "#"],
        '!' => ["#", "#", "#", ".", "#"],
        ' ' => [".", ".", ".", ".", "."],
        '-' => ["...", "...", "###", "...", "..."],
        '+' => ["...", ".#.", "###", ".#.", "..."],
        '%' => ["#.#", "..#", ".#.", "#..", "#.#"],
        'A' => [".#.", "#.#", "###", "#.#", "#.#"],
        'C' => [".##", "#..", "#..", "#..", ".##"],
        'D' => ["##.", "#.#", "#.#", "#.#", "##."],
        'E' => ["###", "#..", "##.", "#..", "###"],
        'F' => ["###", "#..", "##.", "#..", "#.."],
        'G' => [".###", "#...", "#.##", "#..#", ".###"],
        'H' => ["#.#", "#.#", "###", "#.#", "#.#"],
        'I' => ["###", ".#.", ".#.", ".#.", "###"],
        'L' => ["#..", "#..", "#..", "#..", "###"],
        'M' => ["#...#", "##.##", "#.#.#", "#...#", "#...#"],
        'N' => ["#..#", "##.#", "#.##", "#..#", "#..#"],
        'O' => [".##.", "#..#", "#..#", "#..#", ".##."],
        'P' => ["##.", "#.#", "##.", "#..", "#.."],
        'Q' => [".##.", "#..#", "#..#", "#.#.", ".#.#"],
        'R' => ["##.", "#.#", "##.", "#.#", "#.#"],
        'S' => [".##", "#..", ".#.", "..#", "##."],
        'T' => ["###", ".#.", ".#.", ".#.", ".#."],
        'U' => ["#.#", "#.#", "#.#", "#.#", "###"],
        'V' => ["#.#", "#.#", "#.#", "#.#", ".#."],
        'W' => ["#...#", "#...#", "#.#.#", "##.##", "#...#"],
        'x' => ["...", "#.#", ".#.", "#.#", "..."],
        _ => ["###"; DOTS_HIGH as usize],
    }
}
