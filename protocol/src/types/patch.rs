//! The difference between two states.

use serde::{Deserialize, Serialize};

use super::diff::Diff;
use super::state::{State, StatePatch};

/// What changed in a [`State`]. In JSON it is a JSON Merge Patch (RFC 7396).
///
/// ```
/// use minoline_protocol::types::{Patch, State};
///
/// let mut state = State::default();
/// let mut later = state.clone();
/// later.score = 100;
///
/// let patch = Patch::between(&state, &later);
/// assert_eq!(serde_json::to_string(&patch)?, r#"{"score":100}"#);
/// patch.apply_to(&mut state);
/// assert_eq!(state, later);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Patch(Box<StatePatch>);

impl Patch {
    /// The patch that turns `old` into `new`.
    pub fn between(old: &State, new: &State) -> Self {
        Self(Box::new(State::diff(Some(old), new).unwrap_or_default()))
    }

    /// Whether the patch changes nothing.
    pub fn is_empty(&self) -> bool {
        *self.0 == StatePatch::default()
    }

    /// Changes `state` as the patch says.
    pub fn apply_to(&self, state: &mut State) {
        state.apply(&self.0);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::super::merge::merge_patch;
    use super::*;

    fn state(json: &Value) -> State {
        State::deserialize(json).unwrap()
    }

    #[test]
    fn a_patch_names_only_what_changed() {
        let old = json!({"board": {"0": "GGGG......"}, "piece": {"type": "I", "x": 1, "y": 9}, "hold": "O"});
        let new = json!({"board": {"12": "......GGGG"}, "piece": {"type": "T", "x": 1, "y": 9}});
        let expected = json!({"board": {"0": null, "12": "......GGGG"}, "piece": {"type": "T"}, "hold": null});
        assert_eq!(json!(Patch::between(&state(&old), &state(&new))), expected);
        assert!(Patch::between(&state(&old), &state(&old)).is_empty());
    }

    #[test]
    fn a_patch_leads_to_the_new_state_both_typed_and_as_json() {
        let states = [
            json!({}),
            json!({"goal": {}, "actions": ["left"], "board": {"3": "T........."}}),
            json!({"goal": {"lines": 40}, "match": {"id": 1, "opponent": 2}, "combo": 0, "next": ["S"]}),
            json!({"goal": {"garbage_left": 3}, "match": {"pending": 4}, "best": {"splits_ms": [1]}}),
            json!({"piece": {"x": 0}, "stats": {"keys": 1}, "board": {"0": "G.........", "3": "S........."}}),
        ];
        for old in states.iter().map(state) {
            for new in states.iter().map(state) {
                let patch = json!(Patch::between(&old, &new));

                let mut typed = old.clone();
                Patch::deserialize(&patch).unwrap().apply_to(&mut typed);
                assert_eq!(typed, new);

                let mut plain = json!(old);
                merge_patch(&mut plain, &patch);
                assert_eq!(plain, json!(new));
            }
        }
    }

    #[test]
    fn what_a_later_engine_adds_is_skipped() {
        let later = json!({"later": 1, "stats": {"later": null}, "actions": ["hold", "teleport"]});
        let expected = state(&json!({"actions": ["hold"]}));
        assert_eq!(state(&later), expected);

        let mut patched = State::default();
        Patch::deserialize(&later).unwrap().apply_to(&mut patched);
        assert_eq!(patched, expected);
    }

    #[test]
    fn a_known_field_of_the_wrong_kind_is_an_error() {
        for patch in [json!(1), json!({"score": "1"}), json!({"stats": null}), json!({"board": {"40": null}})] {
            assert!(Patch::deserialize(&patch).is_err(), "{patch}");
        }
    }
}
