//! Properties of functions and of `set`: register code equals the plain evaluator, and an edit in place equals one
//! of a copy.

use paperstage::{Game, Input, MemoryFiles, Notice, Registry};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value as Json, json};

fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(14), failure_persistence: None, ..Config::default() }
}

/// The state after two ticks, and the message of each failure on the way.
fn play(scene: &str) -> (Json, Vec<String>) {
    let files = MemoryFiles::new().with("main.txt", scene);
    let mut game =
        Game::load(files, "main.txt", Registry::new()).unwrap_or_else(|why| panic!("{scene}\n{why}"));
    game.take_notices();
    (0..2).for_each(|_| game.tick(&Input::default()));
    let message = |notice: Notice| match notice {
        Notice::Problem(problem) => Some(problem.message().to_owned()),
        _ => None,
    };
    let failures = game.take_notices().into_iter().filter_map(message).collect();
    (serde_json::from_str(&game.state_json()).unwrap(), failures)
}

fn number() -> impl Strategy<Value = &'static str> {
    select(&["0", "1", "2", "-1", "-7", "0.5", "2.9999999999", "3", "64", "1e308"][..])
}

fn value() -> impl Strategy<Value = &'static str> {
    let others = ["true", "false", "none", "\"ab\"", "(1, 2)", "[]", "[4, \"x\", [5]]", "(hp = 2)", "rat"];
    prop_oneof![5 => number(), 1 => select(others.to_vec())]
}

/// An expression of `@p`, `@q` and the list `@s`, with no constant part that could fail at load.
fn expression() -> impl Strategy<Value = String> {
    let operator = || select(&["+", "-", "*", "/", "%", "<", "<=", ">", ">=", "==", "!=", "and", "or"][..]);
    let name = select(&["@p", "@q", "@p", "@q", "@s[1]", "shared", "x"][..]).prop_map(String::from);
    name.prop_recursive(4, 16, 3, move |inner| {
        let unary = ["(-#)", "(not #)", "floor(#)", "@s[#]", "(# in @s)", "(#).hp", "\"<{#}>\"", "get(@s, #, 9)"];
        let binary = ["[#, $]", "(#, $)", "min(#, $)", "(hp = #, b = $)", "count(rat, # == $)", "@s[(#)..($)]"];
        prop_oneof![
            5 => (inner.clone(), operator(), inner.clone()).prop_map(|(a, sign, b)| format!("({a} {sign} {b})")),
            2 => (inner.clone(), operator(), number()).prop_map(|(a, sign, b)| format!("({a} {sign} {b})")),
            2 => (inner.clone(), inner.clone(), inner.clone()).prop_map(|(a, b, c)| format!("if({a}, {b}, {c})")),
            2 => (select(unary.to_vec()), inner.clone()).prop_map(|(form, a)| form.replace('#', &a)),
            1 => (select(binary.to_vec()), inner.clone(), inner)
                .prop_map(|(form, a, b)| form.replace('#', &a).replace('$', &b)),
        ]
    })
}

/// One change of a tree: the way to a part, what to do there, and with which number.
type Change = (Vec<usize>, u8, u8);

/// Makes the change in the model, and gives the `set` that should do the same.
fn change(model: &mut Json, (turns, action, number): &Change) -> String {
    let (mut part, mut place) = (model, "tree".to_owned());
    for &turn in turns {
        part = match part {
            Json::Array(items) => {
                let at = turn % items.len();
                place += &format!("[{at}]");
                &mut items[at]
            }
            Json::Object(fields) => {
                let key = fields.keys().nth(turn % fields.len()).unwrap().clone();
                place += &if turn % 2 == 0 { format!(".{key}") } else { format!("[\"{key}\"]") };
                &mut fields[&key]
            }
            number => number,
        };
    }
    match (action, &mut *part) {
        (0, Json::Array(items)) => {
            items.push(json!(number));
            format!("{place} += {number}")
        }
        (0, Json::Object(fields)) => {
            fields.insert(format!("k{number}"), json!(number));
            format!("{place}.k{number} = {number}")
        }
        (0, old) => {
            *old = json!(old.as_i64().unwrap() + i64::from(*number));
            format!("{place} += {number}")
        }
        (1, old) => {
            *old = json!([old.clone(), old.clone(), number]);
            format!("{place} = [{place}, {place}, {number}]")
        }
        (_, old) => {
            *old = json!({ "k0": old.clone(), "k1": number });
            format!("{place} = (k0 = {place}, k1 = {number})")
        }
    }
}

proptest! {
    #![proptest_config(config(24))]

    #[test]
    fn an_expression_means_the_same_inside_any_block(text in expression(), p in value(), q in value()) {
        let (outside, inside) = (text.replace('@', "g"), text.replace('@', ""));
        let scene = |call: &str| format!(
            "[vars]\ngp = {p}\ngq = {q}\ngs = [3, 0.5, \"a\", [1]]\nshared = 2\nresult = \"unset\"\nrecords = record()\n\
             [scripts]\nfn small(p, q, s) = {inside}\nfn deep(n, p, q, s) = if(n > 0, deep(n - 1, p, q, s), {inside})\n\
             fn other_deep(n) = if(n > 0, 1 + other_deep(n - 1), 0)\n\
             [rat]\nvar.hp = 4\nx = 5\nscript = wait(1t), set(result = [{call}])\n"
        );
        let plain = play(&scene(&outside));
        prop_assert!((plain.0["vars"]["result"] == "unset") == (plain.1.len() == 1), "{plain:?}");
        for call in [
            "small(gp, gq, gs)".to_owned(),
            "deep(2, gp, gq, gs)".to_owned(),
            format!("let(p = gp, q = gq, s = gs, {inside})"),
            format!("[{inside} for p in [gp] for q in [gq] for s in [gs]][0]"),
            // What a loop has worked out is used again, but not if it may have been jumped over.
            format!("[[if(n, {inside}, 0), n and {inside}, [{inside} for k in range(n)], {inside}, {inside}][4] \
                     for n in [0] for p in [gp] for q in [gq] for s in [gs]][0]"),
            // A call finds the frame that the last one at its depth has left.
            "[deep(n, gp, gq, gs) for n in [3, 0, 2] if other_deep(n) == n][2]".to_owned(),
        ] {
            prop_assert_eq!(&play(&scene(&call)), &plain, "{}", scene(&call));
        }
    }

    #[test]
    fn the_rounds_of_a_loop_do_not_disturb_one_another(text in expression(), values in [value(), value(), value()]) {
        let scene = |list: String| format!(
            "[vars]\nv = [{}]\ns = [3, 0.5, \"a\", [1]]\nshared = 2\nresult = \"unset\"\n\
             [rat]\nvar.hp = 4\nx = 5\nscript = wait(1t), set(result = {list})\n",
            values.join(", ")
        );
        let with = |p: &str, q: &str| text.replace("@p", p).replace("@q", q).replace('@', "");
        let each: Vec<String> = (0..6).map(|n| with(&format!("v[{}]", n / 2), &format!("v[{}]", n % 2))).collect();
        let looped = scene(format!("[{} for p in v for q in v[0..1]]", with("p", "q")));
        prop_assert_eq!(play(&looped), play(&scene(format!("[{}]", each.join(", ")))), "{}", looped);
    }

    #[test]
    fn a_deep_set_changes_one_part_and_no_copy(
        changes in prop::collection::vec((prop::collection::vec(0..6_usize, 0..5), 0..3_u8, 0..12_u8), 1..14),
    ) {
        let mut model = json!([1, { "k0": [2, 3, 4] }, 5]);
        let (mut steps, mut copies) = (Vec::new(), Vec::new());
        for (at, next) in changes.iter().enumerate() {
            steps.push(format!("set({})", change(&mut model, next)));
            if at % 3 == 1 {
                steps.push("set(copies += [tree])".to_owned());
                copies.push(model.clone());
            }
        }
        let scene = format!("[vars]\ntree = [1, (k0 = [2, 3, 4]), 5]\ncopies = []\n[a]\nscript = wait(1t), {}\n", steps.join(", "));
        let (state, failures) = play(&scene);
        prop_assert!(failures.is_empty(), "{scene}\n{failures:?}");
        prop_assert_eq!(&state["vars"], &json!({ "tree": model, "copies": copies }), "{}", scene);
    }
}
