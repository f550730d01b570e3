//! Tests of reading, changing and using a config file in a temporary folder.

use std::fs;

use minoline_protocol::messages::Hello;
use minoline_protocol::types::Action;
use tempfile::TempDir;

use super::keys::{Control, Keymap};
use super::loaded::Config;
use super::presets;
use crate::terminal::key::Key;

/// The file lasts as long as the folder that is returned with it.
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
    let mut hello = Hello::default();
    hello.modes = vec!["zen".into(), "dig".into()];

    config.check_names(&hello);

    assert_fault(&config, "line 3: unknown mode `zem`; expected one of zen, dig");
    assert!(config.settings().spectators);
}

#[test]
fn a_key_that_the_player_binds_leaves_the_preset() {
    let (_folder, config) = load(b"[keys]\nhold = 'x'");
    let keys = |rules, action| {
        let keymap = Keymap::new(config.settings(), rules);
        keymap.keys(Control::Game(action)).collect::<Vec<_>>()
    };

    assert_eq!(keys("modern", Action::Hold), [Key::Char('x')]);
    assert_eq!(keys("modern", Action::RotateCw), [Key::Up]);
    assert_eq!(keys("gerbtris", Action::Right), [Key::Char('x'), Key::Right]);
}

#[test]
fn every_preset_that_can_be_chosen_covers_every_control() {
    for preset in [presets::DEFAULT, presets::VIM, presets::WASD] {
        let controls = preset.iter().map(|&(control, _)| control);
        assert!(controls.chain(presets::TOOLS.iter().map(|&(control, _)| control)).eq(Control::all()));
    }
}
