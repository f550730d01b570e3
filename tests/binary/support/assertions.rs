//! Checks that show the offending value when they fail.

use serde_json::Value;

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

#[track_caller]
pub fn integer(value: &Value) -> i64 {
    let Some(integer) = value.as_i64() else { panic!("expected an integer, got {value}") };
    integer
}

#[track_caller]
pub fn string(value: &Value) -> &str {
    let Some(string) = value.as_str() else { panic!("expected a string, got {value}") };
    string
}

#[track_caller]
pub fn list(value: &Value) -> &[Value] {
    let Some(list) = value.as_array() else { panic!("expected a list, got {value}") };
    list
}
