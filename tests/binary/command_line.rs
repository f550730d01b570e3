//! Tests of the subcommands that print something and end.

use crate::support::*;

#[test]
fn the_client_points_a_script_to_the_engine() {
    let home = Home::new();
    for line in ["minoline", "minoline play", "minoline versus", "minoline watch"] {
        assert_has(&home.fail(line), "`minoline engine`");
    }
}

#[test]
fn it_prints_its_version_its_help_and_completions() {
    let home = Home::new();
    assert_eq!(home.run("minoline --version"), concat!("minoline ", env!("CARGO_PKG_VERSION"), "\n"));
    assert_has(&home.run("minoline --help"), "watch");
    assert_has(&home.run("minoline completions fish"), "arena");
}

#[test]
fn perft_ends_with_the_count() {
    let home = Home::new();
    assert!(home.run("minoline perft iolj").ends_with(" 188374\n"));
    assert_has(&home.fail("minoline perft IOX"), "letters IOTJLSZ");
}

#[test]
fn the_settings_that_config_prints_are_a_valid_file() {
    let home = Home::new();
    home.write("config.toml", "key_preset = \"vim\"\n[colors]\nj = \"#0000FF\"\n[keys]\nhold = \"Tab\"\n");
    let printed = home.run("minoline config");
    assert_has(&printed, "hold = [\"tab\"]");

    home.write("config.toml", &printed);
    assert_eq!(home.run("minoline config"), printed);
}
