//! Notices a number with its thousands set apart, which the language reads as several numbers.

use super::literal::has_any;
use crate::diagnostic::Diagnostic;
use crate::script::Kind;
use crate::source::fold;
use crate::syntax::Snippet;

/// If a text reads as one number with its thousands set apart, as `-12,500.5` does: gives whether a zero follows a comma.
fn thousands(text: &str) -> Option<bool> {
    // Most values are turned away before anything is allocated.
    let plain = text.contains([',', '，']).then(|| fold(text))?;
    let is_digits = |group: &str| !group.is_empty() && group.bytes().all(|byte| byte.is_ascii_digit());
    let (whole, fraction) = plain.split_once('.').unwrap_or((&plain, "0"));
    let mut groups = whole.strip_prefix('-').unwrap_or(whole).split(',');
    let (first, has_zeros) = (groups.next()?, whole.contains(",0"));
    let fits = is_digits(first) && is_digits(fraction) && groups.all(|it| is_digits(it) && it.len() == 3);
    (fits && (has_zeros || first.len() <= 3 && first != "0")).then_some(has_zeros)
}

/// What to say of a value such as `12,500`, which is two numbers. Where two are wanted, as in `640,480`, only
/// zeros give it away, since no vector is written as `1,000`.
pub fn misread_thousands(text: &Snippet, kind: Kind) -> Option<Diagnostic> {
    let has_zeros = thousands(text.text())?;
    let (typed, span) = (text.text(), text.span());
    let problem = match (kind, has_zeros) {
        (Kind::Any, true) if !has_any(typed, &['-', '.']) => {
            Diagnostic::error(span, format!("`{typed}` may be one number or several"))
        }
        (Kind::Any, _) | (_, true) => {
            Diagnostic::warning(span, format!("`{typed}` is read as several numbers"))
        }
        _ => return None,
    };
    let plain = typed.replace([',', '，'], "");
    Some(problem.help(format!("write `{plain}` for one number, or put a space after the comma")))
}
