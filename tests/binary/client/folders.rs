//! Tests of where the client makes its folders, and for whom.

use std::os::unix::fs::PermissionsExt;

use crate::support::*;

#[track_caller]
fn assert_private(home: &Home, folder: &str) {
    let mode = home.path(folder).metadata().unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o700, "{folder}");
}

#[test]
fn a_relative_runtime_folder_is_ignored() {
    let home = Home::new();
    let _daemon = home.listen("unset MINOLINE_HOME; XDG_RUNTIME_DIR=relative TMPDIR=$HOME exec minoline serve");

    assert!(!home.path("relative").exists());
    assert!(home.list("").iter().any(|name| name.starts_with("minoline-")));
}

#[test]
fn the_folder_of_tickets_is_private() {
    let home = Home::new();
    let _daemon = home.serve();
    let _player = home.play("--socket run/serve.sock");

    assert_private(&home, "tickets");
}
