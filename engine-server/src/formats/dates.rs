//! Dates as they are stored and sent: in RFC 3339 form, in local time, to the second.

use chrono::{DateTime, Local, SecondsFormat, Utc};

pub fn now() -> String {
    write(Utc::now())
}

pub fn write(time: DateTime<Utc>) -> String {
    time.with_timezone(&Local).to_rfc3339_opts(SecondsFormat::Secs, true)
}

pub fn read(date: &str) -> Option<DateTime<Utc>> {
    DateTime::parse_from_rfc3339(date).ok().map(|time| time.to_utc())
}
