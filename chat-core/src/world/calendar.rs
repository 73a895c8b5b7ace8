//! The date, as the host gives it.

use chrono::{DateTime, Datelike, FixedOffset, NaiveDate, Timelike};
use serde::{Deserialize, Serialize};

/// The host's local date and hour.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Date {
    /// The year.
    pub year: i32,
    /// From 1 to 12.
    pub month: u32,
    /// From 1 to 31.
    pub day: u32,
    /// From 0 to 23.
    pub hour: u32,
    /// From 1 (Monday) to 7.
    pub weekday: u32,
    /// Negative before this year's Easter Sunday.
    pub days_from_easter: i32,
}

impl Date {
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let wrong = |error| format!("now is not like 2026-03-02T12:00:00+01:00: {error}");
        let time = text.parse::<DateTime<FixedOffset>>().map_err(wrong)?;
        Ok(Self {
            year: time.year(),
            month: time.month(),
            day: time.day(),
            hour: time.hour(),
            weekday: time.weekday().number_from_monday(),
            days_from_easter: time.ordinal() as i32
                - easter(time.year()).map_or(0, |day| day.ordinal() as i32),
        })
    }
}

/// Returns the date of Easter Sunday, by the anonymous Gregorian algorithm (Meeus/Jones/Butcher).
fn easter(year: i32) -> Option<NaiveDate> {
    let golden = year % 19;
    let century = year / 100;
    let rest = year % 100;
    let moon =
        (19 * golden + century - century / 4 - (century - (century + 8) / 25 + 1) / 3 + 15) % 30;
    let sunday = (32 + 2 * (century % 4) + 2 * (rest / 4) - moon - rest % 4) % 7;
    let days = (moon + sunday - 7 * ((golden + 11 * moon + 22 * sunday) / 451) + 114) as u32;
    NaiveDate::from_ymd_opt(year, days / 31, days % 31 + 1)
}
