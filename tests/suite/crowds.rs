//! The short ways that plain actors take give the same pixels and state as the long ones.

use paperstage::{Game, Input, MemoryFiles, Registry};

const STAGE: &str = "[stage]\nsize = 150, 90\nbackground = #285078\n\
    [sheet.cast]\nframe = 16, 16\nclip.all = frames(0..3, delay=30ms)\n";

const LOOKS: [&str; 4] = [
    "image = heart.png",
    "image = heart.png\nanchor = 0.9, 0.2",
    "image = cast.png\nsheet = cast\nframe = index % 4",
    "image = cast.png\nsheet = cast\nanimation = all\nwear.hat = cast.png\nanchor = bottom",
];

const SHAPES: [&str; 3] = [
    "shape = circle\nradius = 0.3 + index / 8",
    "shape = rect\nsize = 7, 4.5\nanchor = 0.9, 0.2\ncolor = #ff804090",
    "shape = polygon\nsize = 12\noutline = yellow",
];

fn load(scene: &str) -> Game {
    let files = MemoryFiles::new()
        .with("main.txt", format!("{STAGE}{scene}"))
        .with("heart.png", include_bytes!("../../assets/village/heart.png"))
        .with("cast.png", include_bytes!("../../assets/meadow/cast.png"));
    Game::load(files, "main.txt", Registry::new()).unwrap_or_else(|problems| panic!("{scene}\n{problems:?}"))
}

#[test]
fn a_crowd_looks_the_same_when_each_must_sort_an_empty_child() {
    let groups = ["", "x = 3.3\ntint = #80ffc0\nopacity = 0.8", "sort = y", "scale = 2"];
    let others = [
        "",
        "tint = hsl(index * 37, 80%, 60%)\nopacity = index % 5 / 4",
        "blend = add\nvisible = index % 3 > 0",
        "rotation = index % 2 * 30\nscale = 1 + index % 3 / 2",
        "flip = x",
        "width = 9",
        "text = A",
        "shape = circle",
        "filter = smooth",
        "parallax = 0.5",
    ];
    let looks = LOOKS.iter().chain(&SHAPES);
    for (at, (look, other)) in looks.flat_map(|look| others.map(|other| (look, other))).enumerate() {
        let key = |line: &str| line.split(' ').next().map(str::to_owned);
        let look = look.lines().filter(|&line| key(line) != key(other)).collect::<Vec<_>>().join("\n");
        for group in [groups[0], groups[1 + at % 3]] {
            let scene = format!(
                "[group]\n{group}\n[group.one]\ncount = 40\n{look}\n{other}\n\
                 position = random(-20, 170), random(-20, 110)\nvelocity = random(-90, 90), random(-90, 90)\n\
                 [group.one.two]\n{look}\nposition = 5.4, -3.2\ntint = #c0c0ff\n"
            );
            let sorted = "[group.one.nothing]\ndepth = 1\n[group.one.two.nothing]\ndepth = 1";
            let (mut short, mut long) = (load(&scene), load(&format!("{scene}{sorted}")));
            for tick in 0..4 {
                let frame = short.draw();
                assert!(frame.pixels().iter().any(|&pixel| pixel != 0xff28_5078), "{scene}");
                assert!(frame == long.draw(), "tick {tick} of\n{scene}");
                [&mut short, &mut long].into_iter().for_each(|game| game.tick(&Input::default()));
            }
        }
    }
}

#[test]
fn a_crowd_meets_the_edges_the_same_when_it_has_a_parent() {
    let positions = |scene: &str| {
        let mut game = load(scene);
        (0..60).for_each(|_| game.tick(&Input::default()));
        let state: serde_json::Value = serde_json::from_str(&game.state_json()).unwrap();
        let actors = state["actors"].as_array().unwrap().iter().filter(|actor| actor["path"] != "group");
        actors.map(|actor| ["x", "y"].map(|key| actor[key].as_f64().unwrap())).collect::<Vec<_>>()
    };
    for (look, other) in
        LOOKS.iter().flat_map(|look| ["", "size = 40", "hitbox = box(50, 9)"].map(|it| (look, it)))
    {
        let keys = format!(
            "count = 12\n{look}\n{other}\nposition = 75, 45\nscale = 1 + index % 2\nrotation = index % 3 * 50\n\
             velocity = cos(index * 31) * 200, sin(index * 31) * 200\nscript = bounce"
        );
        let (short, long) =
            (positions(&format!("[one]\n{keys}")), positions(&format!("[group]\n[group.one]\n{keys}")));
        assert_eq!((short.len(), &short), (12, &long), "{keys}");
    }
}
