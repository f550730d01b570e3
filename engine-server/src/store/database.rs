//! `records.sqlite`: opening it, its migrations, and transactions.
//!
//! It has SQLite's rollback journal. A write-ahead log needs memory that all processes share, so SQLite's manual
//! rules it out on a network file system, and home folders are often on NFS.
//!
//! Each job opens the file anew, which takes a fraction of a millisecond. So no thread waits for another's
//! connection, and a file that is replaced or removed is noticed at once. Nothing else in the engine may open the
//! file: closing it would drop the locks that SQLite holds.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use minoline_protocol::text::{fold, printable};
use rusqlite::types::Type;
use rusqlite::{Connection, ErrorCode, Row, TransactionBehavior};
use serde::de::DeserializeOwned;

use super::disk::Disk;
use super::disk::StoreError;

const FILE_NAME: &str = "records.sqlite";

/// Each leads from one version of the schema to the next, and the file's `user_version` counts those that it has
/// had. One that has been released must never change.
const MIGRATIONS: [&str; 3] =
    [include_str!("migrations/1.sql"), include_str!("migrations/2.sql"), include_str!("migrations/3.sql")];

/// The wait for a lock has a limit, because its holder may be a stopped process.
const PATIENCE_MS: i32 = 3000;
/// The jobs that queued behind a wait that ran out have had their wait too.
const PATIENCE_AFTER_GIVING_UP_MS: i32 = 20;
/// Another engine may be taking in a large folder.
const PATIENCE_FOR_MIGRATING_MS: i32 = 60_000;

/// What the functions that read and change the tables work on.
pub type Tables = Connection;
pub type Query<T> = rusqlite::Result<T>;

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// Only reading is needed, so this works where no file can be made, and makes no data folder.
    Read,
    Write,
}

#[derive(Clone)]
pub struct DatabaseFile {
    disk: Disk,
    dir: PathBuf,
    path: PathBuf,
    /// When a wait for a lock last ran out.
    gave_up_at: Arc<Mutex<Option<Instant>>>,
}

/// An open database, which is neither newer than this release nor someone else's.
pub struct Database {
    file: DatabaseFile,
    connection: Connection,
    version: usize,
}

impl DatabaseFile {
    pub fn new(disk: Disk, data_dir: &Path) -> Self {
        Self { disk, dir: data_dir.into(), path: data_dir.join(FILE_NAME), gave_up_at: Arc::default() }
    }

    /// The caller must [migrate](Database::migrate) it before any other use.
    pub fn open(&self, access: Access) -> Result<Database, StoreError> {
        let exists = match self.disk.find(&self.path) {
            Ok(Some(found)) if !found.is_file() => return Err(StoreError::NotAFile(self.path.clone())),
            Ok(found) => found.is_some(),
            // Making the folder gives the better message if something is in its way.
            Err(error) => return self.disk.create_folder(&self.dir).and(Err(error)),
        };
        if !exists && access == Access::Write {
            self.disk.create_folder(&self.dir)?;
        }

        self.disk.announce("open", &self.path)?;
        // An absolute path cannot be taken for a URI or for `:memory:`.
        let connection = match Connection::open(std::path::absolute(&self.path).unwrap_or(self.path.clone())) {
            // A folder that is missing or read-only can still be looked at, through tables in memory.
            Err(_) if !exists && access == Access::Read => Connection::open_in_memory(),
            opened => opened,
        };
        let mut connection = connection.map_err(|cause| self.explain(cause))?;

        let has_just_given_up = self.gave_up_at().is_some_and(|time| time.elapsed().as_millis() < PATIENCE_MS as u128);
        let wait =
            if has_just_given_up { wait_up_to::<PATIENCE_AFTER_GIVING_UP_MS> } else { wait_up_to::<PATIENCE_MS> };
        connection.busy_handler(Some(wait)).map_err(|cause| self.explain(cause))?;
        // SQLite's own `NOCASE` knows only the letters of ASCII.
        let in_any_case = |one: &str, other: &str| fold(one).cmp(&fold(other));
        connection.create_collation("any_case", in_any_case).map_err(|cause| self.explain(cause))?;
        let version = self.checked_version(&connection)?;
        Ok(Database { file: self.clone(), connection, version })
    }

    fn checked_version(&self, tables: &Tables) -> Result<usize, StoreError> {
        // One statement reads both, so another engine's migration cannot come between them.
        let sql = "SELECT user_version, EXISTS (SELECT * FROM sqlite_schema) FROM pragma_user_version";
        let read = tables.query_row(sql, [], |row| Ok((row.get(0)?, row.get(1)?)));
        match read.map_err(|cause| self.explain(cause))? {
            (version, _) if version > MIGRATIONS.len() => Err(StoreError::Newer { path: self.path.clone(), version }),
            (0, true) => Err(StoreError::Damaged { path: self.path.clone(), cause: "it is not Minoline's".into() }),
            (version, _) => Ok(version),
        }
    }

    fn explain(&self, cause: rusqlite::Error) -> StoreError {
        let path = self.path.clone();
        match cause.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy) => {
                *self.gave_up_at() = Some(Instant::now());
                StoreError::Busy(path)
            }
            // An error that has no code is about a value or a table that is not as the schema says.
            Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt | ErrorCode::Unknown) | None => {
                StoreError::Damaged { path, cause: printable(&cause.to_string(), 120) }
            }
            Some(_) => StoreError::Database { path, source: cause },
        }
    }

    fn gave_up_at(&self) -> MutexGuard<'_, Option<Instant>> {
        self.gave_up_at.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// SQLite's own wait grows to a tenth of a second, and would miss the gaps between a busy engine's transactions.
fn wait_up_to<const MILLISECONDS: i32>(attempts: i32) -> bool {
    std::thread::sleep(Duration::from_millis(1));
    attempts < MILLISECONDS
}

impl Database {
    /// Whether it has no tables yet.
    pub fn is_new(&self) -> bool {
        self.version == 0
    }

    /// Brings the schema up to date, and lets `fill` put the first rows into a new one. All of that is one
    /// transaction, so a kill leaves nothing half done, and of two engines only the first fills it.
    pub fn migrate(&mut self, fill: impl FnOnce(&Tables) -> Query<()>) -> Result<(), StoreError> {
        if self.version == MIGRATIONS.len() {
            return Ok(());
        }
        let explain = |cause| self.file.explain(cause);
        self.connection.busy_handler(Some(wait_up_to::<PATIENCE_FOR_MIGRATING_MS>)).map_err(explain)?;
        // The new pages stay in memory until the end, so that others can read the version meanwhile.
        self.connection.pragma_update(None, "cache_spill", false).map_err(explain)?;

        let transaction = self.connection.transaction_with_behavior(TransactionBehavior::Immediate).map_err(explain)?;
        let version = self.file.checked_version(&transaction)?;
        for migration in &MIGRATIONS[version..] {
            transaction.execute_batch(migration).map_err(explain)?;
        }
        if version == 0 {
            fill(&transaction).map_err(explain)?;
        }
        transaction.pragma_update(None, "user_version", MIGRATIONS.len()).map_err(explain)?;
        self.file.disk.announce("commit", &self.file.path)?;
        transaction.commit().map_err(explain)?;

        self.version = MIGRATIONS.len();
        self.connection.busy_handler(Some(wait_up_to::<PATIENCE_MS>)).map_err(explain)
    }

    /// All that `query` reads is of one moment.
    pub fn read<T>(&mut self, query: impl FnOnce(&Tables) -> Query<T>) -> Result<T, StoreError> {
        self.file.disk.announce("read", &self.file.path)?;
        let read = self.connection.transaction().and_then(|transaction| query(&transaction));
        read.map_err(|cause| self.file.explain(cause))
    }

    /// All that `change` does is stored, or none of it.
    pub fn write<T>(&mut self, change: impl FnOnce(&Tables) -> Query<T>) -> Result<T, StoreError> {
        let explain = |cause| self.file.explain(cause);
        let transaction = self.connection.transaction_with_behavior(TransactionBehavior::Immediate).map_err(explain)?;
        let result = change(&transaction).map_err(explain)?;
        self.file.disk.announce("commit", &self.file.path)?;
        transaction.commit().map_err(explain)?;
        Ok(result)
    }

    /// Returns what the user has yet to be told, and forgets it. If that fails, a later call has it again.
    pub fn take_notices(&mut self) -> Vec<String> {
        let notices = self.read(|tables| all_rows(tables, "SELECT text FROM notices", [], |row| row.get(0)));
        let notices = notices.unwrap_or_default();
        if !notices.is_empty() {
            let _ = self.write(|tables| tables.execute("DELETE FROM notices", []));
        }
        notices
    }
}

pub fn add_notice(tables: &Tables, text: &str) -> Query<()> {
    tables.execute("INSERT INTO notices VALUES (?)", [text])?;
    Ok(())
}

pub(super) fn all_rows<T>(
    tables: &Tables,
    sql: &str,
    parameters: impl rusqlite::Params,
    convert: impl FnMut(&Row) -> Query<T>,
) -> Query<Vec<T>> {
    tables.prepare_cached(sql)?.query_map(parameters, convert)?.collect()
}

/// Reads a column that holds the name of one of `all`.
pub(super) fn named<T: Copy>(row: &Row, column: usize, all: &[T], name_of: fn(T) -> &'static str) -> Query<T> {
    let name = row.get_ref(column)?.as_str()?;
    let found = all.iter().copied().find(|&one| name_of(one) == name);
    found.ok_or_else(|| unreadable(column, format!("unknown name {name}")))
}

pub(super) fn from_json<T: DeserializeOwned>(row: &Row, column: usize) -> Query<T> {
    serde_json::from_str(row.get_ref(column)?.as_str()?).map_err(|cause| unreadable(column, cause))
}

pub(super) fn unreadable(column: usize, cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> rusqlite::Error {
    rusqlite::Error::FromSqlConversionFailure(column, Type::Text, cause.into())
}
