//! The command's results, streams and exit statuses.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use image::AnimationDecoder;
use image::codecs::gif::GifDecoder;
use serde_json::{Value, json};

use crate::process::{Outcome, Owned, Playing, Project};

/// A red square that crosses a blue stage at 100 px/s.
const SLIDE: &str = "[stage]\nsize = 200, 40\nbackground = blue\n\
    [box]\nx = 10\ny = 20\nsize = 10, 10\nshape = rect\ncolor = red\nscript = right\n";
const TYPO: &str = "[飛機]\nwidht = 3\n";

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

fn field(lines: &[Value], pointer: &str) -> Vec<f64> {
    lines.iter().map(|line| (line.pointer(pointer).unwrap().as_f64().unwrap() * 1e6).round() / 1e6).collect()
}

fn gif(path: impl AsRef<std::path::Path>) -> (Vec<image::RgbaImage>, u32) {
    let decoder = GifDecoder::new(BufReader::new(File::open(path).unwrap())).unwrap();
    let frames = decoder.into_frames().collect_frames().unwrap();
    let milliseconds = frames.iter().map(|frame| frame.delay().numer_denom_ms().0).sum();
    (frames.into_iter().map(image::Frame::into_buffer).collect(), milliseconds)
}

#[test]
fn each_kind_of_trouble_has_its_status_and_leaves_stdout_empty() {
    let project = Project::new(&[("scenes/main.txt", SLIDE), ("scenes/typo.txt", TYPO)]);
    for (arguments, status, words) in [
        ("trace scenes/typo.txt --at 1s", 1, "did you mean `width`?"),
        ("render scenes/typo.txt -o out.png", 1, "scenes/typo.txt:2:1"),
        ("bench scenes/typo.txt", 1, "widht"),
        ("scenes/typo.txt --headless --ticks 3", 1, "widht"),
        ("check scenes/mian.txt", 1, "did you mean `main.txt`?"),
        ("render -o nowhere/out.png", 1, "cannot write"),
        ("chekc scenes/main.txt", 2, "did you mean `check`?"),
        ("my game", 2, "unexpected argument 'game'"),
        ("trace --at soon", 2, "`1.5s`"),
        ("render -o out.jpg", 2, ".png"),
        ("render -o out.png --for 1s", 2, ".gif"),
        ("render -o out.png --scale 0", 2, "--scale"),
        ("render -o out.png --scale 1000", 2, "--scale"),
        ("bench --frames 0", 2, "--frames"),
        ("run --reload sometimes", 2, "keep"),
        ("help circel", 2, "did you mean `circle`?"),
    ] {
        let outcome = project.run(arguments);
        assert_eq!((outcome.status, &*outcome.stdout), (status, ""), "{arguments}: {}", outcome.stderr);
        assert!(outcome.stderr.contains(words), "{arguments}: {}", outcome.stderr);
    }
    assert!(!project.path("out.png").exists());
}

#[test]
fn help_covers_commands_steps_and_keys() {
    let project = Project::new(&[]);
    for (arguments, words) in [
        ("--version", env!("CARGO_PKG_VERSION")),
        ("--help", "Examples:"),
        ("help", "Examples:"),
        ("help render", "--scale"),
        ("help 圓周運動", "radius"),
        ("help opacity", "opacity"),
        ("help run", "--headless"),
        ("help run", "script"),
        ("help reference", "circle"),
    ] {
        let outcome = project.run(arguments);
        assert!(outcome.status == 0 && outcome.stdout.contains(words), "{arguments}: {outcome:?}");
    }
}

#[test]
fn check_gives_json_lines() {
    let outcome = Project::of(TYPO).run("check --format json");
    let line: Value = serde_json::from_str(&outcome.stdout).unwrap();
    let fields = ["severity", "file", "line", "column", "help"].map(|name| line[name].clone());
    assert_eq!(json!(fields), json!(["error", "scenes/main.txt", 2, 1, "did you mean `width`?"]));
    assert_eq!(outcome.status, 1);
    assert!(Project::of(SLIDE).run("check --format json").json().is_empty());
}

#[test]
fn a_warning_does_not_fail_a_check() {
    let lines = Project::of(&format!("My first scene\n{SLIDE}")).run("check --format json").json();
    assert_eq!(lines[0]["severity"], "warning");
}

#[test]
fn a_folder_is_checked_scene_by_scene_and_includes_through_their_includers() {
    let project = Project::new(&[
        ("scenes/main.txt", "include = parts/heir.txt\n[base]\n"),
        ("scenes/two.txt", "include = parts/heir.txt\n[base]\n"),
        ("scenes/parts/heir.txt", "[heir]\nfrom = base\nwidht = 1\n"),
        ("scenes/caves/deep.toml", "[bat]\nheigth = 1\n"),
        ("scenes/ring-a.txt", "include = ring-b.txt\n"),
        ("scenes/ring-b.txt", "include = ring-a.txt\n"),
    ]);
    let outcome = project.run("check --format json");
    let lines = outcome.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let places: Vec<String> =
        lines.map(|line| format!("{}:{}", line["file"].as_str().unwrap(), line["line"])).collect();
    assert_eq!(places, ["scenes/caves/deep.toml:2", "scenes/parts/heir.txt:3", "scenes/ring-b.txt:1"]);
}

#[test]
fn colour_is_for_terminals_that_want_it() {
    let project = Project::new(&[("scenes/main.txt", TYPO), ("tests/a.play", "1s expect false\n")]);
    for arguments in ["check", "test", "trace", "check nowhere.txt", "--help", "help render", "render --bad"]
    {
        let is_coloured = |settings: &[&str]| {
            let outcome =
                Outcome::of(project.command(arguments).envs(settings.iter().map(|name| (name, "1"))));
            (outcome.stdout + outcome.stderr.as_str()).contains('\x1b')
        };
        let settings = [&[][..], &["CLICOLOR_FORCE"], &["CLICOLOR_FORCE", "NO_COLOR"]];
        assert_eq!(settings.map(is_coloured), [false, true, false], "{arguments}");
    }
}

#[test]
fn the_version_is_one_line() {
    for flag in ["--version", "-V"] {
        let wanted = concat!("paperstage ", env!("CARGO_PKG_VERSION"), "\n");
        assert_eq!(Project::new(&[]).run(flag).stdout, wanted);
    }
}

#[test]
fn each_shell_has_completions() {
    let project = Project::new(&[]);
    for (shell, words) in [
        ("bash", "complete -F"),
        ("zsh", "_files; _describe"),
        ("fish", "complete -c paperstage"),
        ("PowerShell", "Register-ArgumentCompleter"),
    ] {
        let script = project.run(&format!("completions {shell}")).stdout;
        // Windows PowerShell reads what a program prints in the system's code page.
        assert!(script.contains(words) && script.contains("headless") && script.is_ascii(), "{script}");
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs bash"]
fn bash_completes_commands_options_and_their_values() {
    let project = Project::of(SLIDE);
    let script = r#"eval "$("$0" completions bash)"; COMP_WORDS=(paperstage "$@"); COMP_CWORD=$#
        _paperstage paperstage "${COMP_WORDS[$#]}" "${COMP_WORDS[$# - 1]}"; echo "${COMPREPLY[*]}""#;
    for (typed, offered) in [
        ("re", "render"),
        ("--rec", "--record"),
        ("pack --e", "--exe"),
        ("run --reload re", "replay restart"),
        ("new game --template s", "starter shooter sokoban"),
        // Bash then offers the names of files.
        ("check sce", ""),
    ] {
        let mut bash = std::process::Command::new("bash");
        bash.args(["-c", script, env!("CARGO_BIN_EXE_paperstage")]).args(typed.split(' '));
        let output = bash.current_dir(project.path("")).output().expect("bash is needed");
        assert_eq!((output.stdout, output.stderr), (format!("{offered}\n").into(), vec![]), "{typed}");
    }
}

/// Each needs more stack than Windows gives a main thread.
#[test]
fn the_deepest_nesting_is_loaded_played_and_reloaded() {
    let tree = format!("({}x: 1{}", "a: (".repeat(60), ")".repeat(61));
    let sum = format!("{}down(n - 1){}", "(1 + ".repeat(18), ")".repeat(18));
    let code =
        format!("fn down(n) {{ if n == 0 {{ 0 }} else {{ {sum} }} }}\nfn dive() {{ this.n = down(29); }}");
    let scene = "include = tree.ron\n[b]\nvar.n = 0\nscript = dive\n";
    let project =
        Project::new(&[("scenes/main.txt", scene), ("scenes/tree.ron", &tree), ("scripts/dive.rhai", &code)]);
    let mut game = Playing::start(&mut project.command("--headless"));
    assert_eq!(game.state()["actors"][60]["vars"]["n"], 29 * 18);
    project.write("scenes/tree.ron", tree.replace("x: 1", "x: 2"));
    assert_eq!(game.reload(), "applied");
    assert_eq!(game.process.0.try_wait().unwrap(), None);
}

#[test]
fn trace_answers_in_the_order_asked() {
    let lines = Project::of(SLIDE).run("trace --at 1.5s --at 0 --at 30t --at 500ms").json();
    assert_eq!(field(&lines, "/tick"), [90.0, 0.0, 30.0, 30.0]);
    assert_eq!(field(&lines, "/actors/0/x"), [160.0, 10.0, 60.0, 60.0]);
}

#[test]
fn the_seed_decides_what_is_random() {
    let project = Project::of("[stage]\nseed = random\n[box]\nx = random(0, 1000000000)\n");
    let state = |flags: &str| project.run(&format!("trace --at 0 {flags}")).json();
    assert_eq!(state("--seed 7"), state("--seed 7"));
    assert_ne!(state("--seed 7"), state("--seed 8"));
    assert_ne!(state(""), state(""));
}

#[test]
fn a_headless_run_passes_through_the_states_that_trace_gives() {
    let project = Project::of(SLIDE);
    let lines = project.run("--headless --trace --ticks 3").json();
    assert_eq!(lines, project.run("trace --at 0t --at 1t --at 2t --at 3t").json());
}

#[test]
fn logs_and_failing_scripts_go_to_stderr_and_the_game_goes_on() {
    let project =
        Project::of(&format!("{SLIDE}[spin]\nvar.n = 0\nscript = log(\"你好\"), forever(set(n = n + 1))\n"));
    for arguments in ["trace --at 6t", "--headless --trace --ticks 6"] {
        let outcome = project.run(arguments);
        assert_eq!(field(&outcome.json(), "/actors/0/x").last(), Some(&20.0));
        assert!(
            outcome.stderr.contains("你好") && outcome.stderr.contains("main.txt:13"),
            "{}",
            outcome.stderr
        );
    }
}

#[test]
fn a_closed_pipe_ends_the_game_quietly() {
    let project = Project::of(SLIDE);
    let mut command = project.command("--headless --trace");
    let mut game = Owned(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    BufReader::new(game.0.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    assert_eq!(game.status(), Some(0));
    assert_eq!(std::io::read_to_string(game.0.stderr.take().unwrap()).unwrap(), "");
}

#[test]
fn a_png_shows_the_time_asked_at_the_scale_asked() {
    let project = Project::of(SLIDE);
    assert_eq!(project.run("render -o 圖.PNG --at 1s --scale 2").status, 0);
    let picture = image::load_from_memory(&fs::read(project.path("圖.PNG")).unwrap()).unwrap().to_rgba8();
    assert_eq!(picture.dimensions(), (400, 80));
    assert_eq!([20, 208, 211, 228, 231].map(|x| picture[(x, 40)].0), [BLUE, BLUE, RED, RED, BLUE]);
}

#[test]
fn a_gif_lasts_as_long_as_asked_at_any_rate() {
    for (rate, flags, frames) in [(60, "", 30), (144, "", 48), (10, "", 10), (60, "--fps 12", 12)] {
        let project = Project::of(&SLIDE.replace("[stage]", &format!("[stage]\nrate = {rate}")));
        assert_eq!(project.run(&format!("render -o out.gif --at 0.5s --for 1s {flags}")).status, 0);
        let (pictures, milliseconds) = gif(project.path("out.gif"));
        assert_eq!((pictures.len(), milliseconds), (frames, 1000), "at rate {rate}");
        let colors = |picture: &image::RgbaImage| [60, 110].map(|x| picture[(x, 20)].0);
        assert_eq!([colors(&pictures[0]), colors(&pictures[frames / 2])], [[RED, BLUE], [BLUE, RED]]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_a_gif_is_made_instead() {
    let outcome = Project::of(TYPO).run("");
    assert!(outcome.status == 1 && outcome.stderr.contains("widht"), "{outcome:?}");

    let project = Project::of(SLIDE);
    let outcome = project.run("--ticks 60");
    assert_eq!((outcome.status, &*outcome.stdout), (0, ""));
    let path = outcome.stderr.split_whitespace().find(|word| word.ends_with(".gif")).unwrap();
    assert!(path.starts_with(project.beside("").to_str().unwrap()), "{path}");
    assert_eq!(gif(path).1, 1000);
}

#[test]
fn bench_gives_one_line() {
    let lines = Project::of(&format!("{SLIDE}count = 3\n")).run("bench --frames 5 --threads 1").json();
    let [line] = &lines[..] else { panic!("{lines:?}") };
    let [median, p99, update, draw] =
        ["median_ms", "p99_ms", "update_ms", "draw_ms"].map(|name| line[name].as_f64().unwrap());
    assert!(0.0 < draw && draw <= median && update <= median && median <= p99, "{line}");
    assert_eq!(json!([line["actors"], line["frames"], line["threads"]]), json!([3, 5, 1]));
}

#[test]
fn bench_can_be_held_to_one_set_of_vectors() {
    let project = Project::of(SLIDE);
    let bench = |name| Outcome::of(project.command("bench --frames 1").env("PAPERSTAGE_VECTORS", name));
    assert_eq!(bench("portable").json()[0]["vectors"], "portable");
    let refused = bench("mmx");
    assert!(refused.status == 2 && refused.stderr.contains("no vectors called `mmx`"), "{}", refused.stderr);
}

#[test]
fn a_tag_of_another_level_is_no_mistake_in_the_game() {
    let hero = "[hero]\nsize = 9\npersistent = game\non hit(door) = hide\non hit(dor) = hide\n";
    let project = Project::new(&[("scenes/main.txt", hero), ("scenes/cave.txt", "[door]\n")]);
    let found = project.run("check --format json").stdout;
    assert!(found.lines().count() == 1 && found.contains("the tag `dor`"), "{found}");
}

#[test]
fn a_rhai_file_means_the_same_with_any_line_ends() {
    for end in ["\n", "\r\n", "\r"] {
        let code = "// Two lines.\nfn greet() { this.words = `a\nb`; }\n".replace('\n', end);
        let scene = "[a]\nvar.words = none\nscript = greet\n";
        let project = Project::new(&[("scenes/main.txt", scene), ("scripts/a.rhai", &code)]);
        let outcome = project.run("trace --at 0s");
        assert!(
            outcome.stdout.contains(r#""words":"a\nb""#),
            "{end:?}: {}{}",
            outcome.stdout,
            outcome.stderr
        );
    }
}
