//! Why config.toml cannot be used.

use std::io;
use std::path::PathBuf;

use super::parse::Mistake;

#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error("{}, {mistake}", path.display())]
    Mistake { path: PathBuf, mistake: Mistake },
    #[error("cannot read {}: {source}", path.display())]
    Read { path: PathBuf, source: io::Error },
    #[error("cannot write {}: {source}", path.display())]
    Write { path: PathBuf, source: io::Error },
}
