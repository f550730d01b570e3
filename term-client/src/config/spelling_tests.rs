//! Tests of the ways in which a value may be written, and of the folder that a new file gets.

use std::os::unix::fs::PermissionsExt;

use super::v1::{Block, ColorDepth, Preset, ThemeName};
use super::{file, parse};

#[test]
fn names_may_have_any_letter_case() {
    let text =
        "key_preset = 'VIM'\n[display]\ntheme = 'Dark'\ncolor_depth = 'TrueColor'\n[colors]\nGarbage = '#AABBCC'";
    let settings = parse::settings(text).unwrap();

    assert!(settings.key_preset == Preset::Vim);
    assert!(settings.display.theme == ThemeName::Dark);
    assert!(settings.display.color_depth == ColorDepth::TrueColor);
    assert!(settings.colors.contains_key(&Block::Garbage));
}

#[test]
fn a_mistake_is_explained_in_the_words_of_the_manual() {
    for (text, expected) in [
        ("version = '1'", "line 1: expected a whole number, without quotes"),
        ("[game]\nlevel = '3'", "line 2: expected a whole number, without quotes"),
        ("[display]\ntheme = 'Drak'", "line 2: unknown variant `drak`, expected one of `auto`"),
        ("[colors]\n\nX = '#000000'", "line 3: unknown block `X`"),
    ] {
        let Err(mistake) = parse::settings(text) else { panic!("{text} was accepted") };
        assert!(mistake.to_string().starts_with(expected), "{mistake}");
    }
}

#[test]
fn a_new_folder_is_private() {
    let home = tempfile::tempdir().unwrap();

    file::replace(&home.path().join("config/minoline/config.toml"), "").unwrap();

    for folder in ["config", "config/minoline"] {
        assert_eq!(home.path().join(folder).metadata().unwrap().permissions().mode() & 0o777, 0o700);
    }
}
