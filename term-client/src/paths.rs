//! Where Minoline's files are.

use std::fs::DirBuilder;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::PathBuf;
use std::sync::LazyLock;

use etcetera::BaseStrategy;
use etcetera::base_strategy::Xdg;

use crate::error::{Error, Result};

/// Taken early, because once the binary is replaced the system reports another name.
pub static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| std::env::current_exe().unwrap_or_else(|_| "minoline".into()));

fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn home_or(standard: impl FnOnce(&Xdg) -> PathBuf) -> Result<PathBuf> {
    variable("MINOLINE_HOME").or_else(|| Some(standard(&Xdg::new().ok()?).join("minoline"))).ok_or(Error::NoHome)
}

pub fn config_file() -> Result<PathBuf> {
    Ok(home_or(Xdg::config_dir)?.join("config.toml"))
}

pub fn data_dir() -> Result<PathBuf> {
    home_or(Xdg::data_dir)
}

/// The folder of this user's sockets, created if need be.
pub fn runtime_dir() -> Result<PathBuf> {
    let user = rustix::process::geteuid().as_raw();
    let dir = (variable("MINOLINE_HOME").map(|home| home.join("run")))
        .or_else(|| variable("XDG_RUNTIME_DIR").map(|dir| dir.join("minoline")))
        .unwrap_or_else(|| std::env::temp_dir().join(format!("minoline-{user}")));
    DirBuilder::new().recursive(true).mode(0o700).create(&dir).map_err(Error::file("create", &dir))?;
    // In a shared temporary folder, someone else may have made it first.
    let found = dir.symlink_metadata().map_err(Error::file("read", &dir))?;
    if found.is_dir() && found.uid() == user && found.mode() & 0o022 == 0 {
        Ok(dir)
    } else {
        Err(Error::NotPrivate(dir))
    }
}

/// Where `serve` listens unless told otherwise.
pub fn daemon_socket() -> Result<PathBuf> {
    Ok(runtime_dir()?.join("serve.sock"))
}

/// Where this process can listen and be found by `watch`.
pub fn own_socket() -> Result<PathBuf> {
    Ok(runtime_dir()?.join(format!("{}.sock", std::process::id())))
}
