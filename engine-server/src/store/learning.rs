//! The tables of drills, of solved lessons and of kept reviews.

use std::collections::HashMap;

use chrono::NaiveDate;
use minoline_protocol::messages::Reviewed;
use minoline_protocol::types::Aim;
use rusqlite::{Row, params};
use serde_json::json;

use super::database::{Query, Tables, all_rows, from_json, named, unreadable};
use super::people::present_name;
use crate::formats::drills::{Drill, Question};
use crate::formats::record::Learner;
use crate::formats::report::Report;

const DRILL_COLUMNS: &str =
    "name, owner, aim, options, mirrors, added_on, last_answered_on, days_answered, is_solved, within_ms";

/// No more reviews are kept than this. One takes about 15 kB.
const MOST_REVIEWS: u64 = 1000;

/// Returns false if there is a drill of that name already.
pub fn add_drill(tables: &Tables, drill: &Drill) -> Query<bool> {
    let sql =
        format!("INSERT INTO drills ({DRILL_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING");
    let added = tables.prepare_cached(&sql)?.execute(params![
        drill.name,
        drill.question.player,
        drill.question.aim.name(),
        json!(drill.question.options).to_string(),
        drill.question.mirrors,
        drill.added_on.to_string(),
        drill.last_answered_on.map(|day| day.to_string()),
        drill.days_answered,
        drill.is_solved,
        drill.question.within_ms,
    ])?;
    Ok(added > 0)
}

/// Returns the drills of `player` or else of anyone, the oldest first.
pub fn drills_of(tables: &Tables, player: Option<&str>) -> Query<Vec<Drill>> {
    let sql = format!("SELECT {DRILL_COLUMNS} FROM drills WHERE ?1 IS NULL OR owner = ?1 ORDER BY id");
    all_rows(tables, &sql, [player], read_drill)
}

pub fn delete_drills(tables: &Tables, player: Option<&str>) -> Query<()> {
    tables.execute("DELETE FROM drills WHERE ?1 IS NULL OR owner = ?1", [player])?;
    Ok(())
}

pub fn drill_called(tables: &Tables, name: &str) -> Query<Option<Drill>> {
    Ok(all_rows(tables, &format!("SELECT {DRILL_COLUMNS} FROM drills WHERE name = ?"), [name], read_drill)?.pop())
}

/// Returns whether the drill is now solved.
pub fn note_answer(tables: &Tables, name: &str, correct: bool, today: NaiveDate) -> Query<bool> {
    let Some(mut drill) = drill_called(tables, name)? else { return Ok(false) };
    drill.note_answer(correct, today);
    tables.execute(
        "UPDATE drills SET last_answered_on = ?, days_answered = ?, is_solved = ? WHERE name = ?",
        params![drill.last_answered_on.map(|day| day.to_string()), drill.days_answered, drill.is_solved, name],
    )?;
    Ok(drill.is_solved)
}

fn read_drill(row: &Row) -> Query<Drill> {
    let day = |column, text: String| text.parse::<NaiveDate>().map_err(|cause| unreadable(column, cause));
    Ok(Drill {
        name: row.get(0)?,
        question: Question {
            player: row.get(1)?,
            aim: named(row, 2, Aim::ALL, Aim::name)?,
            options: from_json(row, 3)?,
            mirrors: row.get(4)?,
            within_ms: row.get(9)?,
        },
        added_on: day(5, row.get(5)?)?,
        last_answered_on: row.get::<_, Option<String>>(6)?.map(|text| day(6, text)).transpose()?,
        days_answered: row.get(7)?,
        is_solved: row.get(8)?,
    })
}

pub fn add_solved_lesson(tables: &Tables, learner: &Learner, date: &str) -> Query<()> {
    let mut insert = tables.prepare_cached("INSERT INTO solved_lessons VALUES (?, ?, ?)")?;
    insert.execute([&learner.lesson, &present_name(tables, &learner.player)?, date])?;
    Ok(())
}

pub fn delete_solved_lessons(tables: &Tables, player: Option<&str>) -> Query<()> {
    tables.execute("DELETE FROM solved_lessons WHERE ?1 IS NULL OR owner = ?1", [player])?;
    Ok(())
}

/// Counts how often each lesson was solved, by `player` or else by anyone.
pub fn count_solved_lessons(tables: &Tables, player: Option<&str>) -> Query<HashMap<String, u64>> {
    let sql = "SELECT lesson, count(*) FROM solved_lessons WHERE ?1 IS NULL OR owner = ?1 GROUP BY lesson";
    Ok(all_rows(tables, sql, [player], |row| Ok((row.get(0)?, row.get(1)?)))?.into_iter().collect())
}

/// A review that cannot be read counts as none, since it can be made again.
pub fn kept_review(tables: &Tables, key: &str) -> Query<Option<Reviewed>> {
    let found =
        all_rows(tables, "SELECT reviewed FROM reviews WHERE key = ?", [key], |row| Ok(from_json(row, 0).ok()))?;
    Ok(found.into_iter().flatten().next())
}

pub fn keep_review(tables: &Tables, key: &str, player: &str, reviewed: &Reviewed) -> Query<()> {
    let sql = "INSERT OR REPLACE INTO reviews (key, player, report, reviewed) VALUES (?, ?, ?, ?)";
    tables.execute(sql, [key, player, &reviewed.report.to_string(), &json!(reviewed).to_string()])?;
    tables.execute("DELETE FROM reviews WHERE id <= last_insert_rowid() - ?", [MOST_REVIEWS])?;
    Ok(())
}

/// Returns the reports of the last `count` reviews of `player` or `alias`, or else of anyone.
pub fn latest_reports(tables: &Tables, [player, alias]: [Option<&str>; 2], count: u64) -> Query<Vec<Report>> {
    let sql = "SELECT report FROM reviews WHERE coalesce(?1, ?2) IS NULL OR player = ?1 OR player = ?2 COLLATE any_case
        ORDER BY id DESC LIMIT ?3";
    let reports = all_rows(tables, sql, params![player, alias, count], |row| Ok(from_json(row, 0).ok()))?;
    Ok(reports.into_iter().flatten().collect())
}
