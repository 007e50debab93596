//! Every text format as people type and save it. Each gives the same game, or an error that names the cause.

use std::fs;

use encoding_rs::{BIG5, GBK};
use paperstage::{Game, Input, MemoryFiles, Registry, Severity};

use crate::process::{Outcome, Project};

/// One game with a file of each format, all of which hold Chinese and show in the state.
const FILES: [(&str, &str); 10] = [
    (
        "scenes/main.txt",
        "include = 寶箱.toml, 敵人.ron\n[stage]\nsize = 40, 40\n\
         [hero]\nvar.note = \"你好世界\"\nvar.said = none\nscript = hop(3), greet\n\
         [grid]\nmap = level.map\ncell = 8\nlegend.\"牆\" = wall\n[wall]\nactive = false\n\
         [xml]\nmap = level.tmx\n[json]\nmap = level.tmj\n\
         [one]\nsheet = one.json\nframe = 主角\n[two]\nsheet = two.xml\nframe = 主角\n",
    ),
    ("scenes/寶箱.toml", "[chest]\nposition = [7, 2]\nvar.note = \"打開寶箱\"\n"),
    ("scenes/敵人.ron", "(\nfoe: (x: 9, var: (note: \"小心敵人\")),\n)\n"),
    ("scripts/moves.txt", "hop(far) = right(far, for=1t), set(said = \"跳一下\")\n"),
    ("scripts/logic.rhai", "fn greet() {\n// 說話\nthis.note += \"大家好\";\n}\n"),
    ("scenes/level.map", "牆牆牆\n牆 牆\n"),
    (
        "scenes/level.tmx",
        "<map orientation=\"orthogonal\" tilewidth=\"8\" tileheight=\"8\">\n<objectgroup>\n\
         <object id=\"1\" type=\"wall\" x=\"3\"><properties>\n<property name=\"note\" value=\"山洞入口\"/>\n\
         </properties></object>\n</objectgroup>\n</map>\n",
    ),
    (
        "scenes/level.tmj",
        "{\"orientation\": \"orthogonal\", \"tilewidth\": 8, \"tileheight\": 8,\n\
         \"layers\": [{\"type\": \"objectgroup\", \"objects\": [{\"id\": 1, \"type\": \"wall\", \"x\": 5,\n\
         \"properties\": [{\"name\": \"note\", \"value\": \"森林出口\"}]}]}]}\n",
    ),
    (
        "assets/one.json",
        "{\"meta\": {\"image\": \"heart.png\"}, \"frames\": {\n\"敵人\": {\"frame\": {\"x\": 0, \"y\": 0, \"w\": 1, \"h\": 1}},\n\
         \"主角\": {\"frame\": {\"x\": 1, \"y\": 1, \"w\": 4, \"h\": 3}}}}\n",
    ),
    (
        "assets/two.xml",
        "<TextureAtlas imagePath=\"heart.png\">\n<SubTexture name=\"敵人\" x=\"0\" y=\"0\" width=\"1\" height=\"1\"/>\n\
         <SubTexture name=\"主角\" x=\"1\" y=\"1\" width=\"5\" height=\"2\"/>\n</TextureAtlas>\n",
    ),
];

const HEART: &[u8] = include_bytes!("../../assets/village/heart.png");

const PLAY: &str = "scene scenes/main.txt\n1t click 3, 4\n5t expect hero.note == \"你好世界大家好\"\n";

type Habit = (&'static str, fn(&str) -> Vec<u8>);

/// Ways to save a file, which no format may notice.
const SAVING: [Habit; 10] = [
    ("a byte order mark", |text| format!("\u{feff}{text}").into()),
    ("UTF-16", |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
    ("unmarked UTF-16", |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
    ("Big5", |text| BIG5.encode(text).0.into()),
    ("GBK", |text| GBK.encode(text).0.into()),
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("CR", |text| text.replace('\n', "\r").into()),
    ("no last line end", |text| text.trim_end().into()),
    ("spaces at line ends", |text| text.replace('\n', " \t\n").into()),
    ("Ctrl-Z", |text| format!("{text}\u{1a}").into()),
];

/// Ways to type, each with the endings of the formats that take it. The others must refuse it.
const TYPING: [(Habit, &str); 7] = [
    (("indents", |text| text.replace('\n', "\n\t ").into()), "txt toml ron rhai tmx tmj json xml play"),
    (
        ("capitals", |text| text.to_uppercase().replace("SAID", "said").replace("NOTE", "note").into()),
        "txt toml ron play",
    ),
    (("a title", |text| format!("我的第一個遊戲\n\n{text}").into()), "txt"),
    (("full-width spaces", |text| text.replace(' ', "\u{3000}").into()), "txt map play"),
    (("no-break spaces", |text| text.replace(' ', "\u{a0}").into()), "txt map play"),
    (("full-width signs", |text| text.chars().map(widen).collect::<String>().into()), "txt play"),
    (("smart quotes", |text| curl(text).into()), "txt play"),
];

fn widen(sign: char) -> char {
    if "=,:()[]".contains(sign) { char::from_u32(sign as u32 + 0xfee0).unwrap() } else { sign }
}

fn curl(text: &str) -> String {
    let mut quotes = ['“', '”'].into_iter().cycle();
    text.chars().map(|sign| if sign == '"' { quotes.next().unwrap() } else { sign }).collect()
}

/// The state and the picture with one file replaced, or the errors.
fn play_with(path: &str, bytes: Vec<u8>) -> Result<(String, Vec<u32>), Vec<String>> {
    let files = FILES.iter().fold(MemoryFiles::new(), |files, (path, text)| files.with(path, *text));
    let files = files.with("assets/heart.png", HEART).with(path, bytes);
    let mut game = Game::load(files, "scenes/main.txt", Registry::new()).map_err(|problems| {
        let errors = problems.iter().filter(|problem| problem.severity() == Severity::Error);
        errors.map(ToString::to_string).collect::<Vec<_>>()
    })?;
    (0..5).for_each(|_| game.tick(&Input::default()));
    Ok((game.state_json().to_lowercase(), game.draw().pixels().to_vec()))
}

fn habits_for(path: &str) -> impl Iterator<Item = (Habit, bool)> {
    let takes = |endings: &str| endings.split(' ').any(|ending| path.rsplit('.').next() == Some(ending));
    SAVING
        .map(|habit| (habit, true))
        .into_iter()
        .chain(TYPING.map(|(habit, endings)| (habit, takes(endings))))
}

#[test]
fn each_format_gives_the_same_game_or_an_error_in_that_file() {
    let plain = play_with("notes.md", Vec::new()).unwrap();
    for words in ["你好世界大家好", "打開寶箱", "小心敵人", "跳一下", "山洞入口", "森林出口", "wall#6"]
    {
        assert!(plain.0.contains(words), "{words}: {}", plain.0);
    }
    let mut failures = Vec::new();
    for (path, text) in FILES {
        let name = path.rsplit('/').next().unwrap();
        for ((habit, write), is_taken) in
            habits_for(path).filter(|((_, write), _)| write(text) != text.as_bytes())
        {
            match play_with(path, write(text)) {
                Ok(game) if game == plain => {}
                Err(errors)
                    if !is_taken && errors.iter().any(|it| it.contains(name) && it.contains("help")) => {}
                other => failures.push(format!("{path} with {habit}: {:?}", other.map(|game| game.0))),
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn each_format_in_an_undeclared_encoding_draws_one_warning() {
    for (path, text) in FILES.into_iter().chain([("tests/a.play", PLAY)]) {
        let project = project();
        project.write(path, BIG5.encode(text).0);
        let Outcome { status, stdout, .. } = project.run("check --format json");
        let said: Vec<_> = stdout.lines().filter(|line| line.contains("it was read as Big5")).collect();
        let name = path.rsplit('/').next().unwrap();
        assert!(status == 0 && matches!(said[..], [only] if only.contains(name)), "{path}: {stdout}");
    }
}

#[test]
fn a_tileset_in_an_undeclared_encoding_draws_one_warning() {
    let map = "<map orientation='orthogonal' tilewidth='1' tileheight='1'><tileset firstgid='1' source='a.tsx'/></map>";
    let project = Project::new(&[("scenes/main.txt", "[a]\nmap = a.tmx\n"), ("scenes/a.tmx", map)]);
    project.write("scenes/a.tsx", BIG5.encode("<tileset name='山洞入口' tilewidth='1' tileheight='1'/>").0);
    let Outcome { status, stdout, .. } = project.run("check --format json");
    assert!(status == 0 && stdout.lines().count() == 1 && stdout.contains("read as Big5"), "{stdout}");
}

#[test]
fn names_in_a_zip_that_are_not_utf8_draw_one_warning() {
    let project = Project::new(&[("scenes/main.txt", "[a]\n"), ("scenes/QQQQ.txt", "[b]\n")]);
    assert_eq!(project.run("pack -o game.zip").status, 0);
    let mut zip = fs::read(project.path("game.zip")).unwrap();
    while let Some(at) = zip.windows(4).position(|bytes| bytes == b"QQQQ") {
        zip[at..at + 4].copy_from_slice(&BIG5.encode("成功").0);
    }
    project.write("old.zip", zip);
    let Outcome { status, stdout, .. } = project.run("check old.zip --format json");
    assert!(status == 0 && stdout.lines().count() == 1, "{stdout}");
    assert!(stdout.contains("read as Big5, as in `scenes/成功.txt`"), "{stdout}");
}

fn project() -> Project {
    let project = Project::new(&FILES);
    project.write("assets/heart.png", HEART);
    project
}

#[test]
fn a_play_file_passes_however_it_is_typed() {
    let project = project();
    let (taken, refused): (Vec<_>, Vec<_>) = habits_for("a.play").partition(|(_, is_taken)| *is_taken);
    taken.iter().for_each(|((habit, write), _)| project.write(&format!("tests/{habit}.play"), write(PLAY)));
    let outcome = project.run("test");
    assert!(
        outcome.status == 0 && outcome.stdout.contains(&format!("{} passed", taken.len())),
        "{outcome:?}"
    );
    for ((habit, write), _) in refused {
        project.write("bad.play", write(PLAY));
        let Outcome { status, stdout, stderr } = project.run("test bad.play");
        assert!(status == 1 && (stdout + stderr.as_str()).contains("bad.play:1:1"), "{habit}");
    }
}

#[test]
fn chinese_and_spaced_names_work_from_new_to_pack() {
    let project = Project::new(&[]);
    let passes = |arguments: &[&str]| {
        let outcome = Outcome::of(project.command("").args(arguments));
        assert_eq!(outcome.status, 0, "{arguments:?}: {outcome:?}");
        outcome
    };
    passes(&["new", "許功蓋 的 遊戲"]);
    let files: [(&str, &[u8]); 7] = [
        ("scenes/第 一 關.txt", "include = 共 用/規 則.txt\n[門]\non every(2t) = go(第 二 關)\n".as_bytes()),
        (
            "scenes/共 用/規 則.txt",
            "[主角]\npersistent = game\nimage = 愛 心.png\nscript = 走路\n".as_bytes(),
        ),
        (
            "scenes/第 二 關.txt",
            "[地圖]\nmap = 山 洞.map\nlegend.\"牆\" = 石頭\n[石頭]\nactive = false\n".as_bytes(),
        ),
        ("scenes/山 洞.map", "牆牆\n".as_bytes()),
        ("scripts/我的 動作.txt", "走路 = right(9, for=1t), sound(叮 咚.wav)\n".as_bytes()),
        ("assets/愛 心.png", HEART),
        ("assets/叮 咚.wav", include_bytes!("../../assets/sounds/blip.wav")),
    ];
    files.iter().for_each(|(path, bytes)| project.write(&format!("許功蓋 的 遊戲/{path}"), bytes));
    let test = "scene scenes/第 一 關.txt\n5t expect 主角.x == 9 and count(石頭) == 2\n";
    project.write("許功蓋 的 遊戲/tests/過 關.play", test);
    passes(&["pack", "許功蓋 的 遊戲", "-o", "給 朋友.zip"]);
    let [loose, packed] = ["許功蓋 的 遊戲", "給 朋友.zip"].map(|game| {
        assert!(passes(&["check", game]).stderr.contains("no problems"));
        assert!(passes(&["test", game]).stdout.contains("3 passed"));
        let scene = format!("{game}/scenes/第 一 關.txt");
        passes(&["render", &scene, "--at", "1t", "-o", "截 圖.png"]);
        (passes(&["trace", &scene, "--at", "5t"]).json(), fs::read(project.path("截 圖.png")).unwrap())
    });
    assert_eq!(loose.0[0]["scene"], "scenes/第 二 關.txt");
    assert!(loose == packed);
}
