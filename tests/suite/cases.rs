//! Runs the cases in `tests/cases/`. `CASE=word` picks those whose file or name has the word.
//!
//! ```text
//! === The name of a case          Its first file is scenes/main.txt.
//! [ball]
//! widht = 3
//! ^^^^^ error: did you mean       A problem at this column of the line above, or `warning:`. The words are
//!                                 in its message or help. Any problem that is not marked fails the case.
//! --- scenes/more.txt             Another file; if the case has no text yet, the scene to run.
//! --- assets/dot.png              A picture: a letter a pixel (r g b y c m w k), `.` clear, `h` half white.
//! > rates 30 144                  Also run with `RATE` in the files replaced by these; it is 60 otherwise.
//! > 1.5s ball.x = 30              A field of the state line: `PATH.FIELD`, `PATH.vars.hp`, `vars.n`, `scene`,
//!                                 or `paths` for all actors. The value is JSON; `gone` is no such actor.
//! > 90t pixel 10, 20 = #ff0000ff  A pixel of the frame.
//! > 2s log hello                  A logged line; `problem WORDS` is a run-time problem. None may go unclaimed.
//! > 2s press space                Input for the ticks that follow: also `release`, `tap`, `click 10, 20`,
//!                                 `point 10, 20`, which moves the mouse, `stick 0.5, 0` and `type TEXT`.
//! > 2s save [PATH]                The lines below are the file now, and the game is reloaded. `reject` expects
//!                                 the reload to fail, `restart` reloads in that mode, and `write` does not reload.
//! ```

use std::path::Path;
use std::sync::{Arc, Mutex};

use paperstage::{
    Button, Files, Game, Input, MemoryFiles, Notice, Problem, Registry, Reload, Severity, Vec2,
};
use serde_json::Value;

use crate::folders::{files_under, walk};

const MAIN: &str = "scenes/main.txt";

#[derive(Default)]
struct Case {
    name: String,
    files: Vec<(String, String)>,
    /// File, line, column, severity and words.
    marks: Vec<(String, usize, usize, Severity, String)>,
    /// Each `>` line with the text below it.
    actions: Vec<(String, String)>,
    rates: Vec<String>,
}

fn parse(text: &str) -> Vec<Case> {
    let mut cases: Vec<Case> = Vec::new();
    for line in text.lines() {
        if let Some(name) = line.strip_prefix("=== ") {
            cases.push(Case {
                name: name.into(),
                files: vec![(MAIN.into(), String::new())],
                ..Case::default()
            });
            continue;
        }
        let Some(case) = cases.last_mut() else { continue };
        if let Some(path) = line.strip_prefix("--- ") {
            assert!(case.actions.is_empty(), "{}: files come before the `>` lines", case.name);
            case.files.retain(|(path, text)| path != MAIN || !text.is_empty());
            case.files.push((path.into(), String::new()));
        } else if let Some(rates) = line.strip_prefix("> rates ") {
            case.rates = rates.split(' ').map(String::from).collect();
        } else if let Some(action) = line.strip_prefix("> ") {
            case.actions.push((action.into(), String::new()));
        } else if let Some((_, below)) = case.actions.last_mut() {
            *below += &format!("{line}\n");
        } else if line.trim_start().starts_with('^') {
            let (path, text) = case.files.last().unwrap();
            let (severity, words) = line.trim_start_matches([' ', '^']).split_once(": ").unwrap();
            let severity = if severity == "warning" { Severity::Warning } else { Severity::Error };
            case.marks.push((
                path.clone(),
                text.lines().count(),
                line.find('^').unwrap() + 1,
                severity,
                words.into(),
            ));
        } else {
            case.files.last_mut().unwrap().1 += &format!("{line}\n");
        }
    }
    cases
}

/// Files that a test can change under a running game.
#[derive(Clone, Default)]
pub struct Desk(Arc<Mutex<MemoryFiles>>);

impl Desk {
    pub fn write(&self, path: &str, bytes: impl Into<Vec<u8>>) {
        let mut files = self.0.lock().unwrap();
        *files = std::mem::take(&mut *files).with(path, bytes);
    }
}

impl Files for Desk {
    fn read(&self, path: &str, limit: usize) -> std::io::Result<Vec<u8>> {
        self.0.lock().unwrap().read(path, limit)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.0.lock().unwrap().list(folder)
    }
}

fn picture(rows: &str) -> Vec<u8> {
    let rows: Vec<&[u8]> = rows.split_whitespace().map(str::as_bytes).collect();
    let image = image::RgbaImage::from_fn(rows[0].len() as u32, rows.len() as u32, |x, y| {
        let letter = rows[y as usize][x as usize];
        let channel = |letters: &[u8]| if letters.contains(&letter) { 255 } else { 0 };
        let alpha = if letter == b'h' { 128 } else { channel(b"rgbycmwk") };
        image::Rgba([channel(b"rymwh"), channel(b"gycwh"), channel(b"bcmwh"), alpha])
    });
    let mut png = std::io::Cursor::new(Vec::new());
    image.write_to(&mut png, image::ImageFormat::Png).unwrap();
    png.into_inner()
}

fn contents(path: &str, text: &str, rate: &str) -> Vec<u8> {
    let is_picture =
        path.to_lowercase().ends_with(".png") && text.chars().all(|letter| "rgbycmwkh. \n".contains(letter));
    if is_picture { picture(text) } else { text.replace("RATE", rate).into_bytes() }
}

/// A game's files, the scene to run first.
pub type GameFiles = Vec<(String, Vec<u8>)>;

/// The name and the files of every case, for playing them elsewhere.
pub fn games() -> Vec<(String, GameFiles)> {
    let paths = files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases"), "txt");
    let cases = paths.iter().flat_map(|path| parse(&std::fs::read_to_string(path).unwrap()));
    let file = |(path, text): &(String, String)| (path.clone(), contents(path, text, "60"));
    cases.map(|case| (case.name, case.files.iter().map(file).collect())).collect()
}

struct Trial<'a> {
    desk: Desk,
    rate: &'a str,
    scene: &'a str,
    input: Input,
    /// What has been typed and did not fit in its tick.
    untyped: String,
    ticks: u64,
    notices: Vec<Notice>,
}

fn says(problem: &Problem, words: &str) -> bool {
    problem.message().contains(words) || problem.help().is_some_and(|help| help.contains(words))
}

fn run(case: &Case, rate: &str) -> Result<(), String> {
    let mut trial = Trial {
        desk: Desk::default(),
        rate,
        scene: &case.files[0].0,
        input: Input::default(),
        untyped: String::new(),
        ticks: 0,
        notices: Vec::new(),
    };
    case.files.iter().for_each(|(path, text)| trial.write(path, text));
    let mut loaded = Game::load(trial.desk.clone(), trial.scene, Registry::new());
    trial.notices = match &mut loaded {
        Ok(game) => game.take_notices(),
        Err(problems) => problems.iter().cloned().map(Notice::Problem).collect(),
    };
    if let Ok(game) = &mut loaded {
        for (action, below) in &case.actions {
            trial
                .act(game, action, below)
                .map_err(|why| format!("> {action}\n{why}\n{}", trial.unclaimed()))?;
        }
    }
    for (file, line, column, severity, words) in &case.marks {
        let place = (file.as_str(), *line, *column, *severity);
        let is_it = |problem: &Problem| {
            (problem.file(), problem.line(), problem.column(), problem.severity()) == place
                && says(problem, words)
                && problem.help().is_some()
        };
        let claim = trial.claim(|notice| matches!(notice, Notice::Problem(problem) if is_it(problem)));
        claim.map_err(|_| {
            format!("no {severity:?} \"{words}\" at {file}:{line}:{column}\n{}", trial.unclaimed())
        })?;
    }
    if loaded.is_err() && !case.actions.is_empty() {
        return Err(format!("the scene does not load\n{}", trial.unclaimed()));
    }
    if case.marks.is_empty() && case.actions.is_empty() {
        return Err("the case expects nothing".into());
    }
    Some(trial.unclaimed()).filter(|rest| !rest.is_empty()).map_or(Ok(()), Err)
}

impl Trial<'_> {
    fn write(&self, path: &str, text: &str) {
        self.desk.write(path, contents(path, text, self.rate));
    }

    fn claim(&mut self, is_it: impl Fn(&Notice) -> bool) -> Result<(), String> {
        self.notices.remove(self.notices.iter().position(is_it).ok_or("there was none")?);
        Ok(())
    }

    fn unclaimed(&self) -> String {
        let each = |notice: &Notice| match notice {
            Notice::Problem(problem) => format!("{problem}\n"),
            Notice::Log(line) => format!("log {line}\n"),
            _ => String::new(),
        };
        self.notices.iter().take(8).map(each).collect()
    }

    fn act(&mut self, game: &mut Game, action: &str, below: &str) -> Result<(), String> {
        let (time, action) = action.split_once(' ').unwrap();
        let number: f64 = time[..time.len() - 1].parse().unwrap();
        let due = if time.ends_with('t') { number } else { number * game.rate() }.round() as u64;
        assert!(due >= self.ticks, "times must not go back: {time}");
        for _ in self.ticks..due {
            game.tick(&self.input);
            self.input = self.input.next();
            self.untyped = self.input.type_text(&self.untyped).to_owned();
        }
        self.ticks = due;
        self.notices.extend(game.take_notices());
        let (verb, rest) = action.split_once(' ').unwrap_or((action, ""));
        let point = |text: &str| {
            text.split_once(',')
                .map(|(x, y)| Vec2::new(x.parse().unwrap(), y.trim().parse().unwrap()))
                .unwrap()
        };
        match verb {
            "press" => self.input.press(Button::named(rest).unwrap()),
            "release" => self.input.release(Button::named(rest).unwrap()),
            "tap" => self.tap(rest),
            "type" => self.untyped = self.input.type_text(&(self.untyped.clone() + rest)).to_owned(),
            "stick" => self.input.tilt(point(rest)),
            "point" => self.input.point_at(point(rest)),
            "click" => {
                self.input.point_at(point(rest));
                self.tap("mouse.left");
            }
            "log" => self.claim(|notice| matches!(notice, Notice::Log(line) if line == rest))?,
            "problem" => {
                self.claim(|notice| matches!(notice, Notice::Problem(problem) if says(problem, rest)))?
            }
            "pixel" => {
                let ((at, expected), frame) = (rest.split_once(" = ").unwrap(), game.draw());
                let first = 4 * (point(at).y as usize * frame.width() as usize + point(at).x as usize);
                let seen: String =
                    frame.to_rgba()[first..first + 4].iter().map(|byte| format!("{byte:02x}")).collect();
                if format!("{expected:f<9}") != format!("#{seen}") {
                    return Err(format!("saw #{seen}"));
                }
            }
            "write" | "save" | "reject" | "restart" => self.save(game, verb, rest, below)?,
            _ => expect(&serde_json::from_str(&game.state_json()).unwrap(), action)?,
        }
        Ok(())
    }

    fn tap(&mut self, button: &str) {
        self.input.press(Button::named(button).unwrap());
        self.input.release(Button::named(button).unwrap());
    }

    fn save(&mut self, game: &mut Game, verb: &str, path: &str, text: &str) -> Result<(), String> {
        self.write(if path.is_empty() { self.scene } else { path }, text);
        if verb == "write" {
            return Ok(());
        }
        let before = game.state_json();
        match game.reload(if verb == "restart" { Reload::Restart } else { Reload::Keep }) {
            Err(problems) if verb != "reject" => return Err(problems[0].to_string()),
            Err(_) if game.state_json() != before => return Err("the rejected save changed the state".into()),
            Ok(()) if verb == "reject" => return Err("the save was applied".into()),
            _ => self.notices.extend(game.take_notices()),
        }
        Ok(())
    }
}

/// Checks `a.x = 1; b.y = 2` against a state line.
fn expect(state: &Value, claims: &str) -> Result<(), String> {
    let actors = state["actors"].as_array().unwrap();
    for claim in claims.split("; ") {
        let (place, expected) = claim.split_once(" = ").ok_or("expected `PLACE = VALUE`")?;
        let within = |whole: &Value, rest: &str| whole.pointer(&rest.replace('.', "/")).cloned();
        let of_actor = |actor: &Value| within(actor, place.strip_prefix(actor["path"].as_str()?)?);
        let seen = match place {
            "paths" => Some(actors.iter().map(|actor| actor["path"].clone()).collect()),
            _ => actors.iter().find_map(of_actor).or_else(|| within(state, &format!(".{place}"))),
        };
        let expected = (expected != "gone").then(|| serde_json::from_str(expected).unwrap());
        if !seen
            .as_ref()
            .zip(expected.as_ref())
            .map_or(seen == expected, |(seen, expected)| is_near(seen, expected))
        {
            return Err(format!("saw {place} = {}", seen.map_or("gone".into(), |seen| seen.to_string())));
        }
    }
    Ok(())
}

fn is_near(seen: &Value, expected: &Value) -> bool {
    match (seen, expected) {
        (Value::Number(seen), Value::Number(expected)) => {
            (seen.as_f64().unwrap() - expected.as_f64().unwrap()).abs() < 1e-6
        }
        (Value::Array(seen), Value::Array(expected)) => {
            seen.len() == expected.len() && seen.iter().zip(expected).all(|(a, b)| is_near(a, b))
        }
        _ => seen == expected,
    }
}

#[test]
fn cases() {
    let (mut count, mut failures, wanted) = (0, Vec::new(), std::env::var("CASE").unwrap_or_default());
    for (file, path) in walk(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")) {
        for case in parse(&std::fs::read_to_string(path).unwrap()) {
            let name = format!("tests/cases/{file}: {}", case.name);
            for rate in case.rates.iter().map(String::as_str).chain(["60"]).filter(|_| name.contains(&wanted))
            {
                count += 1;
                let outcome = std::panic::catch_unwind(|| run(&case, rate)).unwrap_or(Err("panicked".into()));
                failures.extend(outcome.err().map(|why| format!("=== {name} (rate {rate})\n{why}")));
            }
        }
    }
    assert!(count > 0, "no case has that word");
    assert!(failures.is_empty(), "{} of {count} cases failed\n\n{}", failures.len(), failures.join("\n"));
}
