//! An edit continues: random scripts, edited at a random tick, against fresh loads of the edited text.

use paperstage::{Game, Input, Notice, Registry, Reload};
use serde_json::Value;

use crate::cases::Desk;

const TICKS: u32 = 40;

/// A few seeds, or fifty times as many under `PAPERSTAGE_FULL_TESTS`.
fn seeds(first: u64, few: u64) -> std::ops::Range<u64> {
    first..first + if std::env::var_os("PAPERSTAGE_FULL_TESTS").is_some() { 50 * few } else { few }
}

/// A text before an edit, and after it.
type Versions = [String; 2];

fn both(text: String) -> Versions {
    [text.clone(), text]
}

fn join(parts: &[Versions], between: &str) -> Versions {
    [0, 1].map(|side| parts.iter().map(|part| &*part[side]).collect::<Vec<_>>().join(between))
}

/// Puts each version in the place of `@`.
fn within(outer: &str, inner: &Versions) -> Versions {
    [0, 1].map(|side| outer.replace('@', &inner[side]))
}

/// What may be written at one point of a script.
#[derive(Clone, Default)]
struct Reach {
    locals: Vec<String>,
    /// How many of the named scripts it may call.
    scripts: u64,
    may_break: bool,
    may_return: bool,
}

/// Writes random scripts, with edits that leave the time of every step as it was.
struct Author {
    state: u64,
    /// Every step has a number of its own in it, so that no two are alike.
    steps: u32,
}

impl Author {
    fn new(seed: u64) -> Self {
        Self { state: seed, steps: 0 }
    }

    fn below(&mut self, bound: u64) -> u64 {
        self.state =
            self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.state >> 33) % bound
    }

    fn number(&mut self) -> u32 {
        self.steps += 1;
        self.steps
    }

    fn local(&mut self, reach: &Reach) -> String {
        let at = self.below(reach.locals.len() as u64 + 1) as usize;
        reach.locals.get(at).cloned().unwrap_or("1".to_owned())
    }

    fn wait(&mut self) -> Versions {
        both(format!("wait({}t + 0 * {})", 1 + self.below(4), self.number()))
    }

    fn log(&mut self, reach: &Reach) -> Versions {
        let (number, is_edited) = (self.number(), self.below(2) == 0);
        let line = |word: &str| format!("log(\"{word}{number}\", self, [{}])", reach.locals.join(", "));
        [line("old"), line(if is_edited { "new" } else { "old" })]
    }

    fn sequence(&mut self, depth: u32, reach: &Reach) -> Versions {
        let (mut reach, mut steps) = (reach.clone(), Vec::new());
        for _ in 0..=self.below(3) {
            if self.below(4) == 0 {
                let number = self.number();
                steps.push(both(format!("let(v{number} = {} + {number})", self.local(&reach))));
                reach.locals.push(format!("v{number}"));
            }
            let step = self.step(depth, &reach);
            steps.push(self.edited(step));
        }
        steps.push(self.log(&reach));
        join(&steps, ", ")
    }

    /// Perhaps adds or removes steps that nobody sees, or wraps the step in another.
    fn edited(&mut self, step: Versions) -> Versions {
        let number = self.number();
        let outer = match self.below(12) {
            0 => format!("set(unseen = {number}), @"),
            1 => format!("@, set(unseen = {number})"),
            2 => format!("let(spare{number} = {number}), @"),
            3 => format!("if({number} > 0, (@))"),
            4 if !step[0].contains("break") => format!("for(once{number} in [1], @)"),
            _ => return step,
        };
        let [before, after] = within(&outer, &step);
        let [plain_before, plain_after] = step;
        if self.below(2) == 0 { [plain_before, after] } else { [before, plain_after] }
    }

    fn step(&mut self, depth: u32, reach: &Reach) -> Versions {
        let (number, local) = (self.number(), self.local(reach));
        let in_loop = Reach { may_break: true, ..reach.clone() };
        let with_local = |reach: &Reach, name: String| Reach {
            locals: [&reach.locals[..], &[name]].concat(),
            ..reach.clone()
        };
        let (outer, inside) = match self.below(if depth == 0 { 5 } else { 15 }) {
            0 | 1 => return self.wait(),
            2 if local != "1" => return both(format!("set({local} = {local} + {number})")),
            3 if reach.may_break => return both(format!("if(({local} + {number}) % 3 == 0, break)")),
            4 if reach.may_return => return both(format!("if(({local} + {number}) % 4 == 0, return)")),
            2..=4 => return self.wait(),
            5 => (format!("repeat(2 + 0 * {number}, @)"), in_loop),
            6 => (
                format!("for(i{number} in [{number}, {local}], @)"),
                with_local(&in_loop, format!("i{number}")),
            ),
            7 => (
                format!("(let(n{number} = 0), while(n{number} < 2, set(n{number} = n{number} + 1), @))"),
                with_local(&in_loop, format!("n{number}")),
            ),
            8 => (
                format!("match(({local} + {number}) % 2, 0 = wait(1t + 0 * -{number}), else = (@))"),
                reach.clone(),
            ),
            9 => (format!("with(if({number} > 0, \"bee\", none), @)"), reach.clone()),
            10 => (format!("each(if({number} > 0, \"bee\", none), @)"), in_loop),
            11 => {
                let members = [self.sequence(depth - 1, reach), self.sequence(depth - 1, reach)];
                return within("(@)", &join(&members, ") + ("));
            }
            kind @ (12 | 13) => (
                format!("{}((@), {number})", if kind == 12 { "twice" } else { "after_a_while" }),
                Reach { may_break: false, may_return: false, ..reach.clone() },
            ),
            _ if reach.scripts > 0 => {
                return both(format!("named{}({local} + {number})", self.below(reach.scripts)));
            }
            _ => return self.wait(),
        };
        within(&outer, &self.sequence(depth - 1, &inside))
    }

    /// A scene whose main script, handler and `run` script are all under way for longer than the test.
    fn scene(&mut self) -> Versions {
        let mut lines = vec![both(
            "[vars]\nunseen = 0\n[bee]\ncount = 2\n[scripts]\n\
             twice(steps, n) = steps, wait(1t), steps, log(n)\nafter_a_while(steps, n) = wait(2t), log(n), steps"
                .to_owned(),
        )];
        for scripts in 0..3 {
            let reach = Reach { locals: vec!["p".to_owned()], scripts, may_return: true, ..Reach::default() };
            let last = if scripts > 0 { format!(", named{}(p + 1)", scripts - 1) } else { String::new() };
            lines.push(within(&format!("named{scripts}(p) = @{last}"), &self.sequence(1, &reach)));
        }
        let reach = Reach { scripts: 3, ..Reach::default() };
        let given = Reach { locals: vec!["given".to_owned()], ..reach.clone() };
        for (line, reach) in [
            ("[a]\nscript = set(x = 7), @, wait(99s)", &reach),
            ("[b]\non start = @, wait(99s)", &reach),
            ("[c]\non start = let(given = 5), run(@, wait(99s))", &given),
        ] {
            lines.push(within(line, &self.sequence(2, reach)));
        }
        join(&lines, "\n")
    }
}

struct Playing {
    desk: Desk,
    game: Game,
}

impl Playing {
    fn new(files: &[(&str, &str)]) -> Self {
        let desk = Desk::default();
        files.iter().for_each(|(path, text)| desk.write(path, *text));
        let game = Game::load(desk.clone(), "main.txt", Registry::new());
        Self { desk, game: game.unwrap_or_else(|problems| panic!("{problems}\n{}", files[0].1)) }
    }

    fn edit(&mut self, path: &str, text: &str) {
        self.desk.write(path, text);
        self.game.reload(Reload::Keep).unwrap_or_else(|problems| panic!("{problems}\n{text}"));
    }

    /// The lines that are logged, and the errors, from now to so many ticks on, each with its tick.
    fn play(&mut self, ticks: u32) -> Vec<String> {
        let mut lines = Vec::new();
        for tick in 0..=ticks {
            if tick > 0 {
                self.game.tick(&Input::default());
            }
            for notice in self.game.take_notices() {
                match notice {
                    Notice::Log(line) => lines.push(format!("{tick}: {line}")),
                    Notice::Problem(problem) if problem.severity() == paperstage::Severity::Error => {
                        lines.push(format!("{tick}: {problem}"))
                    }
                    _ => {}
                }
            }
        }
        lines
    }

    fn x_of(&self, path: &str) -> Option<f64> {
        let state: Value = serde_json::from_str(&self.game.state_json()).ok()?;
        state["actors"].as_array()?.iter().find(|actor| actor["path"] == path)?["x"].as_f64()
    }
}

/// Wherever it is, in whatever loops and calls and with whatever locals, a script goes on just as the edited text
/// would have from the start.
#[test]
fn an_edited_script_goes_on_as_if_it_had_always_been_so() {
    let mut lines = 0;
    for seed in seeds(0, 12) {
        let mut author = Author::new(seed);
        let ([before, after], at) = (author.scene(), author.below(20) as u32);
        let (mut edited, mut fresh) =
            (Playing::new(&[("main.txt", &before)]), Playing::new(&[("main.txt", &after)]));
        edited.play(at);
        fresh.play(at);
        edited.edit("main.txt", &after);
        let expected = fresh.play(TICKS);
        assert!(!expected.iter().any(|line| line.contains("error")), "{expected:?}");
        assert_eq!(edited.play(TICKS), expected, "seed {seed}, at tick {at}, from\n{before}\n\nto\n{after}");
        lines += expected.len();
    }
    assert!(lines > 100, "only {lines} lines were compared");
}

#[test]
fn any_edit_at_all_fails_no_script_and_moves_no_actor() {
    for seed in seeds(1000, 3) {
        let mut author = Author::new(seed);
        let mut playing = Playing::new(&[("main.txt", &author.scene()[0])]);
        for round in 0..4 {
            // The numbers begin again, so that some steps of the two scenes are alike by chance.
            let [text, _] = Author::new(seed * 10 + round).scene();
            playing.edit("main.txt", &text);
            let lines = playing.play(author.below(9) as u32);
            assert!(!lines.iter().any(|line| line.contains("error")), "seed {seed}: {lines:?}\n{text}");
            assert_eq!(playing.x_of("a"), Some(7.0));
        }
    }
}

/// Nothing begins again, not even a script that has finished or one that moves along a path.
#[test]
fn a_changed_table_constant_or_function_touches_no_script() {
    let data = |value: u32| {
        format!(
            "\n[vars.const]\nitems = table(items.csv)\ngreed = {value}\n\
             [walker]\nscript = forever(right(10, for=5t), set(y = price()))\n\
             [done]\nscript = set(x = x + 1 + 0 * price())\n"
        )
    };
    for seed in seeds(2000, 3) {
        let mut author = Author::new(seed);
        let ([scene, _], at) = (author.scene(), author.below(20) as u32);
        let scene = scene.replace("0 * ", "0 * price() * ");
        let files = |value: u32| {
            [
                ("main.txt", format!("{scene}{}", data(value))),
                ("items.csv", format!("id,price\nsword,{value}\n")),
                ("scripts/prices.txt", format!("fn price() = items.sword.price * greed + {value}\n")),
            ]
        };
        let (before, after) = (files(1), files(2));
        let start = || Playing::new(&before.each_ref().map(|(path, text)| (*path, &**text)));
        let (mut edited, mut left_alone) = (start(), start());
        edited.play(at);
        left_alone.play(at);
        let (path, text) = &after[seed as usize % 3];
        edited.edit(path, text);
        assert_eq!(edited.play(TICKS), left_alone.play(TICKS), "seed {seed}, {path}");
        assert_eq!((edited.x_of("walker"), edited.x_of("done")), (left_alone.x_of("walker"), Some(1.0)));
    }
}
