//! Changes one value in a JSON input. Most of libFuzzer's own changes break the syntax, and so get no further.

use fastrand::Rng;
use serde_json::Value;

/// Returns `input` with one value changed in one of its lines. Returns None if the line drawn is not JSON.
pub fn change_a_value(input: &[u8], random: &mut Rng) -> Option<Vec<u8>> {
    let mut lines: Vec<String> = str::from_utf8(input).ok()?.lines().map(String::from).collect();
    let line = random.choice(&mut lines)?;
    let mut document: Value = serde_json::from_str(line).ok()?;

    let mut pointers = Vec::new();
    collect_pointers(&document, "", &mut pointers);
    let value = document.pointer_mut(random.choice(&pointers)?)?;
    change(value, random);

    *line = document.to_string();
    Some(lines.join("\n").into_bytes())
}

/// Adds the JSON pointer of `value`, and of everything in it.
fn collect_pointers(value: &Value, pointer: &str, pointers: &mut Vec<String>) {
    pointers.push(pointer.into());
    match value {
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                collect_pointers(item, &format!("{pointer}/{index}"), pointers);
            }
        }
        Value::Object(fields) => {
            for (name, field) in fields {
                collect_pointers(field, &format!("{pointer}/{name}"), pointers);
            }
        }
        _ => {}
    }
}

fn change(value: &mut Value, random: &mut Rng) {
    match value {
        Value::Bool(flag) => *flag = !*flag,
        Value::Number(number) => *value = another_number(number.as_i64().unwrap_or(0), random).into(),
        Value::Array(items) if !items.is_empty() => {
            let index = random.usize(..items.len());
            if random.bool() {
                items.remove(index);
            } else {
                items.push(items[index].clone());
            }
        }
        _ => *value = Value::Null,
    }
}

/// Faults are most likely at small numbers, next to a valid one, and at the end of an integer type.
fn another_number(old: i64, random: &mut Rng) -> i64 {
    let near = match random.u8(..3) {
        0 => random.i64(0..40),
        1 => old,
        _ => 1 << random.u32(..=53),
    };
    near.saturating_add(random.i64(-2..=2))
}
