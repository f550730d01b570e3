//! Dates as they are stored and sent: in RFC 3339 form, in local time, to the second.

use chrono::{DateTime, Local, SecondsFormat, Utc};

pub fn now() -> String {
    write(Utc::now())
}

pub fn write(time: DateTime<Utc>) -> String {
    time.with_timezone(&Local).to_rfc3339_opts(SecondsFormat::Secs, true)
}

/// A date that cannot be read comes before all others.
pub fn read(date: &str) -> DateTime<Utc> {
    DateTime::parse_from_rfc3339(date).map_or(DateTime::UNIX_EPOCH, |time| time.to_utc())
}
