//! Finds the name that an author probably meant.

use crate::source::fold;

/// Longer words are not typing mistakes, and comparing them is slow.
const LONGEST: usize = 64;

/// The known name that is nearest to `typed`, if any is near enough. The first wins a tie.
pub fn closest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = fold(typed);
    let length = typed.chars().count();
    if length > LONGEST {
        return None;
    }
    // One Chinese character says as much as several letters.
    let allowed = if typed.is_ascii() { (length + 1) / 3 } else { length / 2 };
    known
        .into_iter()
        .take(5000)
        .filter(|name| name.len() <= 4 * LONGEST)
        .filter(|name| name.chars().count().abs_diff(length) <= allowed)
        .map(|name| (strsim::osa_distance(&typed, &fold(name)), name))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}

/// The help line for [`closest`].
pub fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    closest(typed, known).map(|name| format!("did you mean `{name}`?"))
}
