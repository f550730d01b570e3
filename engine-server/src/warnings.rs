//! A reply or a state has room for one `warning`, however many things went wrong.

/// Returns None if there is nothing to warn of.
pub fn join_warnings(warnings: &[String]) -> Option<String> {
    if warnings.is_empty() { None } else { Some(warnings.join("; ")) }
}
