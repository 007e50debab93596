//! The file in `table(items.csv)`, which needs no quotes whatever signs its name has.

use super::Parser;
use crate::source::{Name, narrow};
use crate::syntax::Word;
use crate::syntax::grammar::tokens::{Kind, Token};

/// The spellings of the function that takes one.
pub const TABLE_FUNCTION: &str = "table 表格 資料表 数据表";
/// The most bytes in a bare name.
const LONGEST: usize = 512;

impl Parser<'_> {
    /// Comes after the bracket of a call. If a file's name is due and follows, it becomes a single name token.
    pub(super) fn join_file_name(&mut self, function: &Word) {
        if !TABLE_FUNCTION.split(' ').any(|spelling| Name::exact(spelling) == function.name) {
            return;
        }
        let start = self.token.range.start;
        if let Some(length) = file_name_length(&self.snippet.text()[start..]) {
            self.tokens.at = start + length;
            self.token = Token { kind: Kind::Name, range: start..start + length };
        }
    }
}

/// A name ends in an extension, and reaches to a comma or to the call's own bracket: `items (2).csv` is one.
fn file_name_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    for (at, sign) in text.char_indices().take_while(|&(at, _)| at <= LONGEST) {
        match narrow(sign) {
            '(' => depth += 1,
            ')' if depth > 0 => depth -= 1,
            ')' | ',' => {
                let name = text[..at].trim_end();
                let (_, extension) = name.rsplit_once('.')?;
                let is_extension = (3..=4).contains(&extension.len())
                    && extension.bytes().all(|it| it.is_ascii_alphabetic());
                return is_extension.then_some(name.len());
            }
            '"' | '“' | '{' | '[' | '=' => return None,
            _ => {}
        }
    }
    None
}
