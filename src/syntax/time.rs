//! Times as they are typed on the command line and in `.play` files.

use std::str::FromStr;

use crate::source::fold;

/// A day at the fastest rate is fewer ticks than this. A larger number is a slip that would never end.
const MOST: f64 = 1e8;

/// Each unit and how many of it make a second; none for ticks.
pub(super) const UNITS: [(&str, Option<f64>); 12] = [
    ("ms", Some(1000.0)),
    ("毫秒", Some(1000.0)),
    ("s", Some(1.0)),
    ("秒", Some(1.0)),
    ("t", None),
    ("刻", None),
    ("tick", None),
    ("ticks", None),
    ("sec", Some(1.0)),
    ("second", Some(1.0)),
    ("seconds", Some(1.0)),
    ("", Some(1.0)),
];

/// `1.5s`, `200ms` or `90t`. A bare number is seconds, as in a script.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Time {
    Seconds(f64),
    Ticks(u64),
}

/// How long a game has played. Scenes may differ in rate, so neither count follows from the other.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Elapsed {
    pub ticks: u64,
    pub seconds: f64,
}

impl Time {
    /// The nearest whole number of ticks, at `rate` ticks a second.
    #[cfg_attr(not(feature = "desktop"), expect(dead_code, reason = "for `paperstage render`"))]
    pub fn ticks(self, rate: f64) -> u64 {
        match self {
            Self::Seconds(seconds) => (seconds * rate).round() as u64,
            Self::Ticks(ticks) => ticks,
        }
    }
}

impl Elapsed {
    pub fn tick(&mut self, rate: f64) {
        self.ticks += 1;
        self.seconds += 1.0 / rate;
    }

    /// How many ticks away a time is, at this rate; below zero once it has passed.
    pub fn until(self, time: Time, rate: f64) -> f64 {
        match time {
            Time::Ticks(ticks) => ticks as f64 - self.ticks as f64,
            Time::Seconds(seconds) => (seconds - self.seconds) * rate,
        }
    }

    /// Whether this is the tick nearest to a time, or a later one.
    pub fn has_reached(self, time: Time, rate: f64) -> bool {
        self.until(time, rate) < 0.499
    }
}

impl FromStr for Time {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        const FORMS: &str = "write a time as `1.5s`, `200ms` or `90t` (ticks)";
        let typed = fold(typed.trim()).replace('。', ".");
        let digits = typed.trim_end_matches(char::is_alphabetic);
        let number: f64 = digits.trim().parse().map_err(|_| FORMS)?;
        if !(0.0..=MOST).contains(&number) {
            return Err("a time runs from 0 to 100,000,000");
        }
        match UNITS.iter().find(|(unit, _)| *unit == &typed[digits.len()..]).ok_or(FORMS)?.1 {
            Some(per_second) => Ok(Self::Seconds(number / per_second)),
            None if number.fract() == 0.0 => Ok(Self::Ticks(number as u64)),
            None => Err("ticks are whole"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_become_the_nearest_tick() {
        let ticks = |typed: &str| typed.parse::<Time>().ok().map(|time| time.ticks(60.0));
        for (typed, expected) in
            [("1.5s", 90), ("200ms", 12), ("90t", 90), ("2", 120), ("２秒", 120), ("0.11S", 7)]
        {
            assert_eq!(ticks(typed), Some(expected), "{typed}");
        }
        for wrong in ["", "s", "-1s", "1.5t", "nan", "inf", "1e30s", "3min"] {
            assert_eq!(ticks(wrong), None, "{wrong}");
        }
    }
}
