//! Tables of texts and the trees or errors that they give, and properties of any text.

use std::sync::Arc;

use super::*;
use crate::diagnostic::Diagnostics;
use crate::math::mix;
use crate::source::FileId;
use crate::syntax::Snippet;

fn snippet(text: &str) -> Snippet {
    Snippet::verbatim(FileId(0), &Arc::from(text), 0..text.len())
}

fn spaced<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
    items.iter().map(show).collect::<Vec<_>>().join(" ")
}

fn show_script(script: &Script) -> String {
    match script {
        Script::Sequence(members) if members.len() == 1 => show_script(&members[0]),
        Script::Sequence(members) => format!("(then {})", spaced(members, show_script)),
        Script::Together(members) => format!("(with {})", spaced(members, show_script)),
        Script::Call(call) => call.arguments.iter().fold(call.name.text.to_string(), |shown, argument| {
            let name = argument.name.as_ref().map_or(String::new(), |name| format!("{}:", name.text()));
            format!("{shown}<{name}{}>", argument.value.text())
        }),
        Script::Empty => "empty".to_owned(),
    }
}

fn show_pieces(pieces: &[Piece]) -> String {
    spaced(pieces, |piece| match piece {
        Piece::Literal(text) => format!("<{text}>"),
        Piece::Expr(expr) => show(expr),
    })
}

fn show(expr: &Expr) -> String {
    let unit =
        |before: &str, unit: &Option<Unit>| unit.map_or(String::new(), |unit| format!("{before}{unit:?}"));
    match &expr.kind {
        ExprKind::Number { value, unit: of, per } => format!("{value}{}{}", unit("", of), unit("/", per)),
        ExprKind::Text(pieces) => format!("(text {})", show_pieces(pieces)),
        ExprKind::Color(color) => color.to_string(),
        ExprKind::Name(word) => word.text.to_string(),
        ExprKind::Field(of, word) => format!("(. {} {})", show(of), word.text),
        ExprKind::Index(of, index) => format!("(at {} {})", show(of), show(index)),
        ExprKind::Call(word, arguments) => {
            let arguments = spaced(arguments, |(name, value)| {
                name.as_ref().map_or(String::new(), |name| format!("{}:", name.text)) + &*show(value)
            });
            format!("{}({arguments})", word.text)
        }
        ExprKind::Tuple(items) => format!("(, {})", spaced(items, show)),
        ExprKind::List(items) => format!("[{}]", spaced(items, show)),
        ExprKind::Record(fields) => {
            format!("(record {})", spaced(fields, |(key, value)| format!("{}:{}", key.text, show(value))))
        }
        ExprKind::Comprehension(item, clauses) => {
            let clauses = spaced(clauses, |clause| match clause {
                super::Clause::For(name, list) => format!("for {} {}", name.text, show(list)),
                super::Clause::If(condition) => format!("if {}", show(condition)),
            });
            format!("[{} {clauses}]", show(item))
        }
        ExprKind::Formatted(inner, format) => format!("({format:?} {})", show(inner)),
        ExprKind::Live(inner) => format!("{{{}}}", show(inner)),
        ExprKind::Unary(operator, inner) => format!("({operator:?} {})", show(inner)),
        ExprKind::Binary(operator, left, right) => format!("({operator:?} {} {})", show(left), show(right)),
        ExprKind::Error => "error".to_owned(),
    }
}

type Parse = fn(&Snippet, &mut Diagnostics) -> String;
const SCRIPT: Parse = |text, problems| show_script(&parse_script(text, problems));
const CALL: Parse =
    |text, problems| show_script(&parse_call(text, problems).map_or(Script::Empty, Script::Call));
const EXPR: Parse = |text, problems| show(&parse_expr(text, problems));
const TEXT: Parse = |text, problems| show_pieces(&parse_text(text, true, problems));

/// The tree, and for each error what it underlines, its message and its help.
fn run(parse: Parse, text: &str) -> (String, Vec<(String, String)>) {
    let mut problems = Diagnostics::default();
    let shown = parse(&snippet(text), &mut problems);
    let errors = problems.iter().map(|problem| {
        let underlined = text[problem.span.start as usize..problem.span.end as usize].to_owned();
        (
            underlined,
            format!("{}; {}", problem.message, problem.help.as_ref().expect("every error has a help")),
        )
    });
    (shown, errors.collect())
}

fn accepts(parse: Parse, table: &[(&str, &str)]) {
    for (text, tree) in table {
        assert_eq!(run(parse, text), (tree.to_string(), Vec::new()), "{text}");
    }
}

fn refuses(parse: Parse, table: &[(&str, &[(&str, &str)])]) {
    for (text, expected) in table {
        let (_, errors) = run(parse, text);
        let fits = errors
            .iter()
            .zip(*expected)
            .all(|(got, (place, words))| got.0 == *place && got.1.contains(words));
        assert!(fits && errors.len() == expected.len(), "{text}: {errors:#?}");
    }
}

#[test]
fn scripts() {
    accepts(
        SCRIPT,
        &[
            ("", "empty"),
            ("圓周運動,向右運動，向下運動、", "(then 圓周運動 向右運動 向下運動)"),
            ("a + b(1), (c, d) + fly-in ( )", "(then (with a b<1>) (with (then c d) fly-in))"),
            ("right（１００，for＝2，）＋ up", "(with right<１００><for:2> up)"),
            (
                "sound(art/jump-2.wav), go(level 2.txt, at=door)",
                "(then sound<art/jump-2.wav> go<level 2.txt><at:door>)",
            ),
            (
                "log(it's done), log(Bob's), log(5\" nail), log('tis :])",
                "(then log<it's done> log<Bob's> log<5\" nail> log<'tis :]>)",
            ),
            ("log(\"a, b) = c\", 「x，y」, 'it's, so')", "log<\"a, b) = c\"><「x，y」><'it's, so'>"),
            ("if(a == 1, (b, c(x=1)), d>=2)", "if<a == 1><(b, c(x=1))><d>=2>"),
            ("set(other.hp = hp != 1, l[i]=[1, 2], v=-1)", "set<other.hp:hp != 1><l[i]:[1, 2]><v:-1>"),
            ("set(hp＋＝1, n -= a)", "set<hp＋:1><n -:a>"),
            ("wait(until=a<=b)", "wait<until:a<=b>"),
        ],
    );
    accepts(
        CALL,
        &[(" hit( enemy ) ", "hit<enemy>"), ("zigzag(w = 40)", "zigzag<w:40>"), ("start", "start")],
    );
}

#[test]
fn mistakes_in_scripts() {
    refuses(
        SCRIPT,
        &[
            ("right 100, left -5", &[("100", "`right(100)`"), ("-5", "`left(-5)`")]),
            ("chase hero", &[("hero", "`chase(hero)`, or put a comma")]),
            ("right(1) left(2) up", &[("left", "comma is missing"), ("up", "comma is missing")]),
            ("hp = 3", &[("hp = 3", "`set(hp = 3)`")]),
            ("hp += 3, a", &[("hp += 3", "`set(hp = hp + 3)`")]),
            ("a; b", &[(";", "join steps with `,`")]),
            ("a,, b +", &[(",", "missing before"), ("+", "missing after")]),
            ("(a, b(1", &[("(", "never closed")]),
            ("a(1)), b", &[(")", "no bracket is open")]),
            (
                "a(1,,2, x=, =3)",
                &[(",", "argument is missing"), ("=", "value is missing"), ("=", "name is missing")],
            ),
            ("(12 (x), a), [b, c]", &[("12 (x)", "not a step"), ("[b, c]", "round brackets")]),
        ],
    );
    refuses(
        CALL,
        &[
            ("", &[("", "name is missing")]),
            ("hit enemy", &[("enemy", "`hit(enemy)`")]),
            ("a(1), b", &[(", b", "one name")]),
        ],
    );
    assert_eq!(run(SCRIPT, "a 1, b c(2) + d, 7").0, "(then b (with c<2> d))");
}

#[test]
fn expressions() {
    accepts(
        EXPR,
        &[
            ("1 + 2 * -3 - +4", "(Subtract (Add 1 (Multiply 2 (Negate 3))) 4)"),
            ("500, 400,", "(, 500 400)"),
            ("（１。５，.5e1，2.）", "(, 1.5 5 2)"),
            (
                "90deg/s, 2 S, 100/s, 3°/t, 1弧度/秒",
                "(, 90Degrees/Seconds 2Seconds 100/Seconds 3Degrees/Ticks 1Radians/Seconds)",
            ),
            ("1 / s, 1/speed, 1/s.x", "(, (Divide 1 s) (Divide 1 speed) (Divide 1 (. s x)))"),
            (
                "50%, 7%3, 7 % -x, 50% - 1%",
                "(, 50Percent (Remainder 7 3) (Remainder 7 (Negate x)) (Subtract 50Percent 1Percent))",
            ),
            ("a < 5% and b", "(And (Less a 5Percent) b)"),
            ("0..7, 1.5..n-1", "(, (Range 0 7) (Range 1.5 (Subtract n 1)))"),
            ("#f00, #F008, #11223344, a.bat#3.x", "(, #ff0000 #ff000088 #11223344 (. (. a bat#3) x))"),
            ("NOT a == b Or c AND !d", "(Or (Not (Equal a b)) (And c (Not d)))"),
            ("血量>0且魔力≥2或 非 非洲", "(Or (And (Greater 血量 0) (GreaterOrEqual 魔力 2)) (Not 非洲))"),
            ("a not in [1, 2] || b in []", "(Or (Not (In a [1 2])) (In b []))"),
            ("2×3÷4≠नमस्ते_2", "(NotEqual (Divide (Multiply 2 3) 4) नमस्ते_2)"),
            ("f(a, at=(1, 2), b==c)[0].in", "(. (at f(a at:(, 1 2) (Equal b c)) 0) in)"),
            ("{hero.hp * 20}", "{(Multiply (. hero hp) 20)}"),
            ("“你好，{名字}” + '' + \"\\\"\"", "(Add (Add (text <你好，> 名字) (text )) (text <\">))"),
            ("\"{if(a, \"x\", 'y}')}!\"", "(text if(a (text <x>) (text <y}>)) <!>)"),
        ],
    );
}

#[test]
fn mistakes_in_expressions() {
    refuses(
        EXPR,
        &[
            ("", &[("", "value is missing")]),
            ("800x600", &[("800x600", "`800, 600`")]),
            ("800 600", &[("600", "`800, 600`")]),
            ("90dge + #ff + 1e999", &[("90dge", "`90deg`"), ("#ff", "not a colour"), ("1e999", "too large")]),
            ("2 secs", &[("secs", "`2sec`")]),
            ("hp = 0 or a", &[("=", "`hp == 0`")]),
            ("0 < x <= 9", &[("<=", "`0 < x and x <= 9`")]),
            ("a => 1, 0...7", &[("=>", "`>=`"), ("...", "`..`")]),
            (
                "(1 +, 2 *) , a.",
                &[(",", "missing before"), (")", "missing before"), (".", "name is missing")],
            ),
            ("f([1, 2), 3", &[("[", "never closed")]),
            ("(1]", &[("]", "closes with `)`")]),
            ("\"abc def", &[("\"", "never closed")]),
            ("\"a {1 +} {}\"", &[("", "value is missing"), ("{}", "empty")]),
            ("a ? b : c", &[("?", "`if(condition")]),
        ],
    );
}

#[test]
fn texts_lists_and_quotes() {
    accepts(
        TEXT,
        &[
            ("", ""),
            ("Score {score}，ｏｋ｛", "<Score > score <，ｏｋ｛>"),
            ("{{a}} it's {a}{ b } }", "<{a} it's > a b < }>"),
            (r#"a\n\t\"\\n\d"#, "<a\n\t\"\\n\\d>"),
        ],
    );
    refuses(TEXT, &[("a { b", &[("{", "`{{`")])]);
    assert_eq!(
        show_pieces(&parse_text(&snippet(r"art\new"), false, &mut Diagnostics::default())),
        r"<art\new>"
    );
    let parts = split_list(&snippet(" a b.txt，f(1, 2), \"x,y\",, it's, "));
    assert_eq!(
        parts.iter().map(Snippet::text).collect::<Vec<_>>(),
        ["a b.txt", "f(1, 2)", "\"x,y\"", "it's"]
    );
    for (text, inside) in [
        (" \"a b\" ", Some("a b")),
        ("「甲」", Some("甲")),
        ("\"a\" + \"b\"", None),
        ("\"", None),
        ("", None),
    ] {
        assert_eq!(unquote(&snippet(text)).as_ref().map(Snippet::text), inside, "{text}");
    }
}

#[test]
fn fingerprints() {
    let same = |a: &str, b: &str| fingerprint(&snippet(a)) == fingerprint(&snippet(b));
    assert!(same("Right( 1.5 s ,for = 2) + log(\"A\")", "right（１。５s，FOR＝2）＋log（“A”）"));
    let different = [
        ("\"a\"", "\"A\""),
        ("\"a b\"", "\"a  b\""),
        ("a b", "ab"),
        ("a,b", "b,a"),
        ("\"a\"", "a"),
        ("a-01.wav", "a-1.wav"),
        ("1/s", "1 / s"),
        ("a@b", "a$b"),
    ];
    for (a, b) in different {
        assert!(!same(a, b), "{a} and {b}");
    }
}

#[test]
fn limits_are_named() {
    let nested = |open: &str, close: &str, depth| open.repeat(depth) + "a" + close.repeat(depth).as_str();
    let brackets = [
        (SCRIPT, "(", ")"),
        (SCRIPT, "f(", ")"),
        (EXPR, "(", ")"),
        (EXPR, "f(", ")"),
        (EXPR, "[", "]"),
        (EXPR, "\"{", "}\""),
    ];
    for (parse, open, close) in brackets {
        assert_eq!(run(parse, &nested(open, close, 64)).1, []);
        for depth in [65, 20_000] {
            let (_, errors) = run(parse, &nested(open, close, depth));
            assert!(errors.len() == 1 && errors[0].1.contains("limit of 64"), "{open}: {errors:?}");
        }
    }
    for (open, close) in [
        ("1+", ""),
        ("- ", ""),
        ("not ", ""),
        ("", ".b"),
        ("", "[0]"),
        ("not a == ", ""),
        ("a or 1 + -(", ")"),
    ] {
        assert_eq!(run(EXPR, &nested(open, close, 20)).1, []);
        let (_, errors) = run(EXPR, &nested(open, close, 100_000));
        assert!(errors.len() == 1 && errors[0].1.contains("limit of"), "{open}{close}: {errors:?}");
    }
    for (parse, part) in [(SCRIPT, "a,"), (SCRIPT, "a+"), (SCRIPT, "f(「),"), (EXPR, "1,"), (TEXT, "{a}")] {
        assert_eq!(run(parse, &(part.repeat(100_000) + "a")).1, []);
    }
}

const FRAGMENTS: [&str; 44] = [
    "a", "飛", "1", "２", ".", "。", "..", "e", "s", "/", "%", "#", "f00", "(", ")", "（", "[", "]", "{",
    "}", ",", "，", "+", "-", "−", "=", "＝", "<", "!", " ", " not ", " in ", "且", "\"", "'", "“", "”",
    "「", "」", "\\", ";", "x", "\n", "\u{200b}",
];

#[test]
fn any_text_parses_and_what_is_left_out_is_reported() {
    for seed in 0..30_000 {
        let text: String = (0..1 + seed % 12).map(|at| FRAGMENTS[(mix(seed, at) % 44) as usize]).collect();
        for parse in [SCRIPT, CALL, EXPR, TEXT] {
            let (shown, errors) = run(parse, &text);
            assert!(!shown.contains("error") || !errors.is_empty(), "{text}");
        }
        assert_eq!(
            fingerprint(&snippet(&text)),
            fingerprint(&snippet(&format!(" {text}\u{3000}"))),
            "{text}"
        );
        assert!(split_list(&snippet(&text)).iter().all(|part| part.text() == part.text().trim()), "{text}");
    }
}

/// A random expression with only the brackets that it needs, its binding power, and its tree.
fn random_expression(seed: u64, depth: u64) -> (String, usize, String) {
    let operators = [
        ("or", "Or", 1),
        ("and", "And", 2),
        ("+", "Add", 3),
        ("-", "Subtract", 3),
        ("*", "Multiply", 4),
        ("/", "Divide", 4),
    ];
    if depth == 0 || seed.is_multiple_of(5) {
        let leaf = ["7", "hp", "速度", "0.5"][(mix(seed, 0) % 4) as usize];
        return (leaf.to_owned(), 9, leaf.to_owned());
    }
    let (sign, name, power) = operators[(mix(seed, 1) % 6) as usize];
    let [left, right] = [0, 1].map(|side| {
        let (text, own, tree) = random_expression(mix(seed, 2 + side as u64), depth - 1);
        (if own < power + side { format!("({text})") } else { text }, tree)
    });
    (format!("{} {sign} {}", left.0, right.0), power, format!("({name} {} {})", left.1, right.1))
}

#[test]
fn printed_expressions_parse_back_in_either_width() {
    for seed in 0..2000 {
        let (text, _, tree) = random_expression(seed, 5);
        let widen = |sign: char| {
            if sign.is_ascii_graphic() { char::from_u32(sign as u32 + 0xfee0).unwrap() } else { sign }
        };
        let wide: String = text.chars().map(widen).collect();
        accepts(EXPR, &[(&text, &tree), (&wide, &tree.replace("hp", "ｈｐ"))]);
        assert_eq!(fingerprint(&snippet(&text)), fingerprint(&snippet(&wide)));
        assert_eq!(parse_expr(&snippet(&text), &mut Diagnostics::default()).span, snippet(&text).span());
    }
}
