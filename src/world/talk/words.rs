//! The built-in box's own words, in the stage's language.

use std::sync::Arc;

use crate::scene::language_tag;
use crate::world::stage::Stage;
use crate::world::translation::{Language, Phrase, language_of};

/// In English, Traditional Chinese and Simplified Chinese. The English is the source for `strings`.
pub type BoxWord = [&'static str; 3];

pub const LOG: BoxWord = ["Log", "紀錄", "记录"];
pub const SKIP: BoxWord = ["Skip", "略過", "跳过"];
pub const CLOSE: BoxWord = ["Close", "關閉", "关闭"];

/// Common characters that only Simplified Chinese has.
const SIMPLIFIED: &str = "这说们来个没么时会对为过还见师让给吗话请问东开门关风剑谢钱买卖";

/// Which of a word's forms goes with a language. Nothing for one that the box does not know.
fn form_for(language: &str) -> Option<usize> {
    let tag = language_tag(language);
    let has_any = |parts: &[&str]| parts.iter().any(|part| tag.contains(part));
    if tag.starts_with("zh") || has_any(&["中文", "chinese", "繁", "简"]) {
        let is_simplified = tag == "zh" || has_any(&["-cn", "-sg", "hans", "简", "簡", "simplified"]);
        return Some(if is_simplified { 2 } else { 1 });
    }
    (tag == "en" || tag.starts_with("en-") || has_any(&["english", "英"])).then_some(0)
}

/// The words that a table of translations needs rows for: none, unless it has a language that the box lacks.
#[cfg(feature = "desktop")]
pub fn box_words_for<'a>(mut languages: impl Iterator<Item = &'a str>) -> Vec<&'static str> {
    let lacks_one = languages.any(|language| !language.is_empty() && form_for(language).is_none());
    if lacks_one { vec![LOG[0], SKIP[0], CLOSE[0]] } else { Vec::new() }
}

/// A row of `strings` wins. With no `language`, or with a plain `zh`, the words go by what has been said.
pub fn box_word(stage: &Stage, word: BoxWord, said: &str) -> Arc<str> {
    let language = Language::of(stage);
    if language.translation(word[0]).is_some() {
        return Phrase::of_words(word[0].into(), word[0].into(), language).text;
    }
    let is_chinese = said.contains(|letter| matches!(letter, '\u{4e00}'..='\u{9fff}'));
    let by_script =
        is_chinese.then(|| if said.contains(|letter| SIMPLIFIED.contains(letter)) { 2 } else { 1 });
    let form = match language_of(stage) {
        Some(tag) if language_tag(tag) != "zh" => form_for(tag),
        Some(tag) => by_script.or(form_for(tag)),
        None => by_script,
    };
    word[form.unwrap_or(0)].into()
}
