//! The table of records, with a row for each player of a game that has ended.

use std::ops::RangeInclusive;

use minoline_game::Outcome;
use minoline_protocol::types::Source;
use rusqlite::{OptionalExtension, Row, named_params, params};
use serde_json::json;

use super::database::{Query, Tables, all_rows, from_json, named};
use super::people::present_name;
use crate::formats::dates;
use crate::formats::record::{Record, Standing};

/// These are what [`read_record`] takes.
pub(super) const COLUMNS: &str = "id, round, seat, owner, opponent, source, standing, date, rules, mode, length, title, \
    outcome, score, lines, pieces, time_ms, level, start_level, keys, finesse_faults, attack, max_combo, splits_ms, replay, \
    place, seed";

/// With the source as the first parameter, this admits that one, or without it the games that were played here.
const HAS_SOURCE: &str = "source IN (coalesce(?1, 'played'), coalesce(?1, 'scripted'))";
/// The other parameters are those of a [`GameFilter`], in its order.
const IS_ADMITTED: &str = "(?2 IS NULL OR rules = ?2) AND (?3 IS NULL OR mode = ?3)
    AND (?4 IS NULL OR owner = ?4 OR (source = 'imported' AND owner = ?4 COLLATE any_case))";
/// A game of an earlier release has no id, and these tell it from another.
pub(super) const HAS_FIGURES: &str = "(owner, mode, score, lines, pieces, time_ms) = (?1, ?2, ?3, ?4, ?5, ?6)";

/// Which games are wanted. What is None may be anything, except that training and imports must be asked for.
pub struct GameFilter {
    pub source: Option<Source>,
    pub rules: Option<String>,
    pub mode: Option<String>,
    /// In imported games the name may be in any case, since other games show it in either.
    pub player: Option<String>,
}

/// What progress needs of a game.
pub struct Attempt {
    pub id: u64,
    /// When it ended, in seconds since 1970, if that is known.
    pub ended_at: Option<i64>,
    pub result: Option<u64>,
    pub was_won: bool,
    pub pieces: u64,
    pub time_ms: u64,
    /// There is no count for a score alone, or for a game that was played without keys.
    pub finesse_faults: Option<u64>,
}

/// All of a group's games have these in common.
pub struct Group {
    pub kind: Kind,
    source: String,
    opponent: Option<String>,
    standing: Standing,
}

/// Games can be compared with each other if they agree in this.
#[derive(PartialEq, Eq, Hash)]
pub struct Kind {
    pub owner: String,
    pub rules: String,
    pub mode: String,
    pub length: Option<u64>,
    pub title: Option<String>,
    /// Imported matches are against anyone whom a league has paired, so they have none.
    pub opponent: Option<String>,
    pub is_counted_apart: bool,
}

/// Returns the game's id, or None if it has a record already, which a copy of its replay has given it.
pub fn add(tables: &Tables, record: &Record) -> Query<Option<u64>> {
    let mut insert = tables.prepare_cached(
        "INSERT INTO games (
            round, seat, owner, opponent, source, standing, date, ended_at, rules, mode, length, title, outcome, result,
            score, lines, pieces, time_ms, level, start_level, keys, finesse_faults, attack, max_combo, splits_ms, replay,
            place, seed
        ) VALUES (
            :round, :seat, :owner, :opponent, :source, :standing, :date, :ended_at, :rules, :mode, :length, :title,
            :outcome, :result, :score, :lines, :pieces, :time_ms, :level, :start_level, :keys, :finesse_faults, :attack,
            :max_combo, :splits_ms, :replay, :place, :seed
        ) ON CONFLICT DO NOTHING",
    )?;
    let name_now =
        |name: &str| if record.source == Source::Imported { Ok(name.into()) } else { present_name(tables, name) };
    let added = insert.execute(named_params! {
        ":round": record.round,
        ":seat": record.seat,
        ":owner": name_now(&record.owner)?,
        ":opponent": record.opponent.as_deref().map(name_now).transpose()?,
        ":source": record.source.name(),
        ":standing": record.standing.name(),
        ":date": record.date,
        ":ended_at": dates::read(&record.date).map(|time| time.timestamp()),
        ":rules": record.rules,
        ":mode": record.mode,
        ":length": record.length,
        ":title": record.title,
        ":outcome": record.outcome,
        ":result": record.result().map(|result| result.min(i64::MAX as u64)),
        ":score": record.score,
        ":lines": record.lines,
        ":pieces": record.pieces,
        ":time_ms": record.time_ms,
        ":level": record.level,
        ":start_level": record.start_level,
        ":keys": record.keys,
        ":finesse_faults": record.finesse_faults,
        ":attack": record.attack,
        ":max_combo": record.max_combo,
        ":splits_ms": json!(record.splits_ms).to_string(),
        ":replay": record.replay,
        ":place": record.place,
        ":seed": record.seed,
    })?;
    Ok((added > 0).then(|| tables.last_insert_rowid() as u64))
}

/// Returns the id and the record in a row of [`COLUMNS`].
pub(super) fn read_record(row: &Row) -> Query<(u64, Record)> {
    let record = Record {
        round: row.get(1)?,
        seat: row.get(2)?,
        owner: row.get(3)?,
        opponent: row.get(4)?,
        source: named(row, 5, Source::ALL, Source::name)?,
        standing: named(row, 6, Standing::ALL, Standing::name)?,
        date: row.get(7)?,
        rules: row.get(8)?,
        mode: row.get(9)?,
        length: row.get(10)?,
        title: row.get(11)?,
        outcome: row.get(12)?,
        score: row.get(13)?,
        lines: row.get(14)?,
        pieces: row.get(15)?,
        time_ms: row.get(16)?,
        level: row.get(17)?,
        start_level: row.get(18)?,
        keys: row.get(19)?,
        finesse_faults: row.get(20)?,
        attack: row.get(21)?,
        max_combo: row.get(22)?,
        splits_ms: from_json(row, 23)?,
        replay: row.get(24)?,
        place: row.get(25)?,
        seed: row.get(26)?,
    };
    Ok((row.get(0)?, record))
}

pub fn has_round(tables: &Tables, round: &str) -> Query<bool> {
    tables.prepare_cached("SELECT * FROM games WHERE round = ?")?.exists([round])
}

/// Returns the people who played the round of a replay here.
pub fn owners_of_replay(tables: &Tables, name: &str) -> Query<Vec<String>> {
    let sql =
        "SELECT owner FROM games WHERE round = (SELECT round FROM replays WHERE name = ?) AND +source <> 'imported'";
    all_rows(tables, sql, [name], |row| row.get(0))
}

/// Returns a record with the same player and figures as `record`. This looks at every row.
pub fn find_like(tables: &Tables, record: &Record) -> Query<Option<Record>> {
    let sql = format!("SELECT {COLUMNS} FROM games WHERE {HAS_FIGURES}");
    let Record { owner, mode, score, lines, pieces, time_ms, .. } = record;
    let found = tables.query_row(&sql, params![owner, mode, score, lines, pieces, time_ms], read_record).optional()?;
    Ok(found.map(|(_, record)| record))
}

/// Returns up to `count` games with their ids, from the id `first` on.
pub fn page(tables: &Tables, filter: &GameFilter, first: u64, count: usize) -> Query<Vec<(u64, Record)>> {
    // An index would find all games of the source, and they would be sorted again for each page.
    let sql = format!(
        "SELECT {COLUMNS} FROM games NOT INDEXED WHERE {HAS_SOURCE} AND {IS_ADMITTED} AND id >= ?5 ORDER BY id LIMIT ?6"
    );
    let GameFilter { source, rules, mode, player } = filter;
    let first = first.min(i64::MAX as u64);
    all_rows(tables, &sql, params![source.map(Source::name), rules, mode, player, first, count], read_record)
}

/// Returns the name of the replay and the seat of each game that is `player`'s or `alias`'s, or else anyone's, and has
/// so many `pieces`. They are the newest `count` of those whose replay is still there, and the newest comes first.
pub fn latest_with_replays(
    tables: &Tables,
    [player, alias]: [Option<&str>; 2],
    pieces: RangeInclusive<u64>,
    count: u64,
) -> Query<Vec<(String, usize)>> {
    let sql = "SELECT (SELECT name FROM replays WHERE round = games.round AND +is_present) AS name, seat FROM games
        WHERE source <> 'training' AND pieces BETWEEN ?3 AND ?4 AND name IS NOT NULL
            AND (coalesce(?1, ?2) IS NULL OR owner = ?1 OR (source = 'imported' AND owner = ?2 COLLATE any_case))
        ORDER BY ended_at DESC, id DESC LIMIT ?5";
    let parameters = params![player, alias, pieces.start(), pieces.end(), count];
    all_rows(tables, sql, parameters, |row| Ok((row.get(0)?, row.get(1)?)))
}

/// Returns the groups of the games that `filter` admits. Several can be of one kind.
pub fn groups(tables: &Tables, filter: &GameFilter) -> Query<Vec<Group>> {
    const KEY: &str = "source, owner, rules, mode, length, title, standing, opponent";
    let sql = format!("SELECT {KEY} FROM games WHERE {HAS_SOURCE} AND {IS_ADMITTED} GROUP BY {KEY}");
    let GameFilter { source, rules, mode, player } = filter;
    all_rows(tables, &sql, params![source.map(Source::name), rules, mode, player], |row| {
        let standing = named(row, 6, Standing::ALL, Standing::name)?;
        let (source, opponent): (String, Option<String>) = (row.get(0)?, row.get(7)?);
        let kind = Kind {
            owner: row.get(1)?,
            rules: row.get(2)?,
            mode: row.get(3)?,
            length: row.get(4)?,
            title: row.get(5)?,
            opponent: opponent.clone().filter(|_| source != Source::Imported.name()),
            is_counted_apart: standing.is_counted_apart(),
        };
        Ok(Group { kind, source, opponent, standing })
    })
}

pub fn attempts(tables: &Tables, group: &Group) -> Query<Vec<Attempt>> {
    let sql = "SELECT id, ended_at, result, outcome IS ?, pieces, time_ms, iif(keys IS 0, NULL, finesse_faults)
        FROM games WHERE (source, owner, rules, mode, length, title, standing, opponent) IS (?, ?, ?, ?, ?, ?, ?, ?)";
    let Kind { owner, rules, mode, length, title, .. } = &group.kind;
    let parameters = params![
        Outcome::Won.name(),
        group.source,
        owner,
        rules,
        mode,
        length,
        title,
        group.standing.name(),
        group.opponent
    ];
    all_rows(tables, sql, parameters, |row| {
        Ok(Attempt {
            id: row.get(0)?,
            ended_at: row.get(1)?,
            result: row.get(2)?,
            was_won: row.get(3)?,
            pieces: row.get(4)?,
            time_ms: row.get(5)?,
            finesse_faults: row.get(6)?,
        })
    })
}
