//! Tests of reading, changing and using a config file in a temporary folder.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use minoline_protocol::messages::Hello;
use minoline_protocol::messages::RuleDetails;
use minoline_protocol::types::Action;
use tempfile::TempDir;

use super::document::parse_settings;
use super::keys::{Control, DEFAULT_KEYS, Preset, TOOL_KEYS, VIM_KEYS, WASD_KEYS};
use super::settings::{Block, ColorDepth, ThemeName};
use super::{Config, replace_file};
use crate::terminal::key::Key;

/// Loads a config from a new file. The file lasts as long as the folder that is returned with it.
fn load(contents: &[u8]) -> (TempDir, Config) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("config.toml");
    fs::write(&path, contents).unwrap();
    (folder, Config::load(path))
}

fn assert_fault(config: &Config, expected: &str) {
    let fault = config.fault().unwrap().to_string();
    assert!(fault.contains(expected), "{fault}");
}

#[test]
fn saving_keeps_comments_line_endings_and_edits_made_meanwhile() {
    let before = "\u{feff}# mine\r\nversion = 1\r\n\r\n[handling]\r\n# quick\r\ndas_ms = 100 # tuned\r\n";
    let (_folder, mut config) = load(b"");
    fs::write(config.path(), before).unwrap();

    config.set("handling.das_ms", Some(90));

    assert_eq!(fs::read_to_string(config.path()).unwrap(), before.replace("100", "90"));
    assert_eq!(config.settings().handling.das_ms, 90);
}

#[test]
fn a_mistake_gets_its_line_and_cause_and_the_file_is_left_alone() {
    for (contents, expected) in [
        (&b"\n[handling]\ndas_ms = \"fast\""[..], "line 3: expected a whole number from 0 to 10000"),
        (b"[keys]\nhold = \"c\"\nleft = [\"lfet\"]", "line 3: unknown key `lfet`"),
        (b"[keys]\n\nlft = []", "line 3: unknown action `lft`"),
        (b"[display]\ngost = true", "line 2: unknown field `gost`"),
        (b"[colors]\nJ = \"blue\"", "line 2: expected a colour"),
        (b"[colors]\nJ = \"#+12345\"", "line 2: expected a colour"),
        (b"name = 'a'\nname = 'b'", "line 2: duplicate key"),
        (b"version = 2\nnew = 1", "line 1: the file has format version 2"),
        (b"\nname = '\xe9'", "line 2: this is not UTF-8"),
    ] {
        let (_folder, mut config) = load(contents);

        config.set("display.ghost", Some(false));

        assert_fault(&config, expected);
        assert!(!config.settings().display.ghost);
        assert_eq!(fs::read(config.path()).unwrap(), contents);
    }
}

#[test]
fn a_value_past_its_limit_changes_nothing() {
    let contents = b"[handling]\ndas_ms = 10000\n";
    let (_folder, mut config) = load(contents);

    config.set("handling.das_ms", Some(10_005));

    assert!(config.fault().is_none());
    assert_eq!(config.settings().handling.das_ms, 10_000);
    assert_eq!(fs::read(config.path()).unwrap(), contents);
}

#[test]
fn a_mode_that_the_engine_lacks_brings_the_defaults_back() {
    let (_folder, mut config) = load(b"spectators = false\n[game]\nmode = 'Zem'");
    let hello = Hello { modes: vec!["zen".into(), "dig".into()], ..Hello::default() };

    config.fit_to_engine(&hello);

    assert_fault(&config, "line 3: unknown mode `zem`; expected one of zen, dig");
    assert!(config.settings().spectators);
}

#[test]
fn the_engine_names_the_default_rules_and_mode_and_they_are_not_saved() {
    let (_folder, mut config) = load(b"");
    let hello = Hello { rules: vec!["new".into(), "old".into()], modes: vec!["zen".into()], ..Hello::default() };

    config.fit_to_engine(&hello);
    config.set("display.ghost", Some(false));

    let game = &config.settings().game;
    assert_eq!([&game.rules, &game.mode], ["new", "zen"]);
    assert!(!fs::read_to_string(config.path()).unwrap().contains("rules"));
}

#[test]
fn a_key_that_the_player_binds_leaves_the_preset() {
    let (_folder, mut config) = load(b"[keys]\nhold = 'x'");
    let old = RuleDetails { name: "old".into(), key_layout: Some("gerbtris".into()), ..RuleDetails::default() };
    config.fit_to_engine(&Hello { rule_details: vec![old], ..Hello::default() });
    let keys = |rules, action| {
        let keymap = config.settings().keymap(rules);
        keymap.keys(Control::Game(action)).collect::<Vec<_>>()
    };

    assert_eq!(keys("modern", Action::Hold), [Key::Char('x')]);
    assert_eq!(keys("modern", Action::RotateCw), [Key::Up]);
    assert_eq!(keys("old", Action::Right), [Key::Char('x'), Key::Right]);
}

#[test]
fn every_preset_that_can_be_chosen_covers_every_control() {
    for preset in [DEFAULT_KEYS, VIM_KEYS, WASD_KEYS] {
        let controls = preset.iter().map(|&(control, _)| control);
        assert!(controls.chain(TOOL_KEYS.iter().map(|&(control, _)| control)).eq(Control::all()));
    }
}

#[test]
fn names_may_have_any_letter_case() {
    let text =
        "key_preset = 'VIM'\n[display]\ntheme = 'Dark'\ncolor_depth = 'TrueColor'\n[colors]\nGarbage = '#AABBCC'";
    let settings = parse_settings(text).unwrap();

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
        let Err(mistake) = parse_settings(text) else { panic!("{text} was accepted") };
        assert!(mistake.to_string().starts_with(expected), "{mistake}");
    }
}

#[test]
fn a_line_that_was_copied_from_a_page_is_told_its_flaw() {
    for (text, line, flaw) in [("\nname =\u{a0}'ann'", 2, "a no-break space"), ("name = “ann”", 1, "curly quotes")]
    {
        let (_folder, config) = load(text.as_bytes());
        assert_fault(&config, &format!("line {line}: "));
        assert_fault(&config, &format!("; the line has {flaw}"));
    }
}

#[test]
fn a_new_folder_is_private() {
    let home = tempfile::tempdir().unwrap();

    replace_file(&home.path().join("config/minoline/config.toml"), "").unwrap();

    for folder in ["config", "config/minoline"] {
        assert_eq!(home.path().join(folder).metadata().unwrap().permissions().mode() & 0o777, 0o700);
    }
}
