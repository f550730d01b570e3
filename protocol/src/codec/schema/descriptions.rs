//! The limits of a goal, of overrides and of a setup. Other commands use some of their names for other things.

use std::ops::RangeInclusive;

use serde_json::Value;

use super::edit::Definitions;
use crate::codec::field_limits::{
    FIELD_HEIGHTS, FIELD_WIDTHS, GARBAGE_CAPS, GARBAGE_DELAYS_MS, GOAL_COUNTS, GOAL_TIMES_MS, LOCK_DELAYS_MS,
    MAX_SETUP_COMBO, MAX_SETUP_PENDING, MESSINESS, MULTIPLIER_AFTER_MS, MULTIPLIER_PER_MINUTE, REFILL_ROWS,
    REFILL_ROWS_AFTER_CLEAR, RISING_GARBAGE_MS, ROWS_PER_SECOND, TIME_COSTS_MS,
};

pub fn limit_fields(definitions: &mut Definitions) {
    let goal = &mut definitions["GoalInCommand"]["properties"];
    for count in ["lines", "pieces", "garbage", "perfect_clears", "combo"] {
        limit(&mut goal[count], GOAL_COUNTS);
    }
    limit(&mut goal["time_ms"], GOAL_TIMES_MS);

    let overrides = &mut definitions["Overrides"]["properties"];
    limit(&mut overrides["width"], FIELD_WIDTHS);
    limit(&mut overrides["height"], FIELD_HEIGHTS);
    limit(&mut overrides["rows_per_second"], ROWS_PER_SECOND);
    limit(&mut overrides["lock_delay_ms"], LOCK_DELAYS_MS);
    limit(&mut overrides["refill_rows"], REFILL_ROWS);
    limit(&mut overrides["refill_rows_after_clear"], REFILL_ROWS_AFTER_CLEAR);
    limit(&mut overrides["rising_garbage_ms"], RISING_GARBAGE_MS);
    limit(&mut overrides["garbage_delay_ms"], GARBAGE_DELAYS_MS);
    limit(&mut overrides["garbage_cap"], GARBAGE_CAPS);
    limit(&mut overrides["messiness"], MESSINESS);
    for cost in ["move_cost_ms", "soft_drop_cost_ms", "clear_cost_ms"] {
        limit(&mut overrides[cost], TIME_COSTS_MS);
    }
    limit(&mut overrides["multiplier_after_ms"], MULTIPLIER_AFTER_MS);
    limit(&mut overrides["multiplier_per_minute"], MULTIPLIER_PER_MINUTE);

    let setup = &mut definitions["Setup"]["properties"];
    limit(&mut setup["combo"], 0..=MAX_SETUP_COMBO);
    limit(&mut setup["pending"], 0..=MAX_SETUP_PENDING);
}

fn limit<T: Into<Value>>(field: &mut Value, range: RangeInclusive<T>) {
    let (least, most) = range.into_inner();
    field["minimum"] = least.into();
    field["maximum"] = most.into();
}
