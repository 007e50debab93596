//! Problems with the files that a scene names.

use super::{Diagnostic, closest};
use crate::source::{Found, Span, Unreadable, fold};

impl Diagnostic {
    /// The file that the author wrote as `written` could not be had.
    pub fn unreadable(span: Span, written: &str, why: &Unreadable) -> Self {
        let (folder, name) = written.split_at(written.rfind(['/', '\\']).map_or(0, |at| at + 1));
        let files = || why.neighbours.iter().map(String::as_str).filter(|name| !name.ends_with('/'));
        let wanted = fold(name);
        let with_extension = files().find(|file| stem(&fold(file)) == wanted);
        let help = match with_extension {
            Some(file) if name.contains('.') => format!(
                "did you mean `{folder}{file}`? Windows hides the last extension, so it is easily doubled"
            ),
            _ => with_extension
                .or_else(|| files().find(|file| fold(file) == stem(&wanted)))
                .or_else(|| files().find(|file| stem(&fold(file)) == stem(&wanted)))
                .or_else(|| misspelt(name, files()))
                .map_or_else(|| why.help.clone(), |file| format!("did you mean `{folder}{file}`?")),
        };
        Self::error(span, why.message.clone()).help(help)
    }

    /// The file that the author wrote as `written` was found under a name in other letter case.
    pub fn miscased(span: Span, written: &str, found: &Found) -> Self {
        let parts = written.rsplit(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
        let count = parts.take_while(|part| *part != "..").count().max(1);
        let start = found.path.rmatch_indices('/').nth(count - 1).map_or(0, |(at, _)| at + 1);
        let name = if found.path[start..] == *written { &found.path } else { &found.path[start..] };
        Self::warning(span, format!("`{written}` differs in letter case from the file `{}`", found.path))
            .help(format!("write `{name}`, or rename the file: other programs may not find it"))
    }
}

fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// The file whose name is nearest. Extensions are left out, or `.png` would make any two names look alike. So are
/// files that differ only in a number, since `level2` is no typing mistake for `level1`.
fn misspelt<'a>(name: &str, files: impl Iterator<Item = &'a str> + Clone) -> Option<&'a str> {
    let is_numeral = |sign: char| sign.is_numeric() || "一二三四五六七八九十".contains(sign);
    let series =
        |name: &str| stem(name).contains(is_numeral).then(|| fold(stem(name)).replace(is_numeral, ""));
    let own = series(name);
    let files = files.filter(|file| own.is_none() || series(file) != own);
    let nearest = closest(stem(name), files.clone().map(stem))?;
    let mut namesakes = files.filter(|file| stem(file) == nearest);
    closest(name, namesakes.clone()).or_else(|| namesakes.next())
}
