//! Tags, and the three forms of a bracket.

use super::*;
use crate::math::mix;

#[test]
fn stripping_leaves_the_words() {
    let cases = [
        ("[red]a[/] [b]b[size=20]c[/][/b]", "a bc"),
        ("[紅]黑[／][注音＝ㄏㄢˋ]漢[/][圖片=coin.png]", "黑漢"),
        ("[[x]] a] [[red]", "[x] a] [red]"),
        ("[nope]a[/] [size=big] [", "[nope]a[/] [size=big] ["),
        ("[wave]to the end", "to the end"),
    ];
    for (text, wanted) in cases {
        assert_eq!((strip(text).as_str(), strip(&activate(text)).as_str()), (wanted, wanted));
    }
}

#[test]
fn a_quoted_text_is_never_markup() {
    let parts = ["[", "]", "[red]", "[/]", "[[", "]]", "b", "=", "/", "字", "\n", "[image=a]"];
    for seed in 0..500 {
        let name: String = (0..6).map(|at| parts[mix(seed, at) as usize % parts.len()]).collect();
        let line = format!("[b]{}[/]", quote(&name));
        assert_eq!(strip(&line), name);
        assert_eq!(strip(&quote(&activate(&line))), name);
        assert_eq!(plain(&activate(&line)), format!("[b]{name}[/]"));
        assert_eq!(quote(&name).chars().count(), name.chars().count());
    }
}
