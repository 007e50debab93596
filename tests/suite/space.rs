//! Seeded comparisons of the questions about space with plain searches, and of polygons with plain geometry.

use std::collections::BTreeMap;

use paperstage::{Game, Input, MemoryFiles, Notice, Registry, Severity};
use serde_json::Value;

struct Dice(u64);

impl Dice {
    fn below(&mut self, most: i64) -> i64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as i64 % most
    }
}

fn load(scene: &str) -> Game {
    let files = MemoryFiles::new().with("main.txt", scene);
    Game::load(files, "main.txt", Registry::new()).unwrap_or_else(|problems| panic!("{problems}"))
}

/// What a scene logs in some ticks.
fn logged(scene: &str, ticks: usize) -> Vec<String> {
    let mut game = load(scene);
    (0..ticks).for_each(|_| game.tick(&Input::default()));
    let line = |notice| match notice {
        Notice::Log(line) => Some(line),
        Notice::Problem(problem) if problem.severity() == Severity::Warning => None,
        other => panic!("{other:?}"),
    };
    game.take_notices().into_iter().filter_map(line).collect()
}

/// The `id` of the actor that an expression gives, or -1.
fn id_of(who: &str) -> String {
    format!("if({who}, {who}.id, -1)")
}

/// A square that has the tag, as the test keeps track of it.
#[derive(Clone, Copy)]
struct Thing {
    id: i64,
    /// Its place in tree order.
    order: (i64, i64),
    is_in_group: bool,
    place: [i64; 2],
    half: i64,
}

/// Whole numbers on a small field, so that ties are common, and changes of every kind between the questions of a tick.
#[test]
fn every_question_equals_a_plain_search() {
    for seed in 0..4 {
        let (mut dice, field) = (Dice(seed), [40, 150, 150, 3000][seed as usize]);
        let (mut scene, mut things, mut group) = (String::from("[stage]\n"), Vec::new(), [0, 0]);
        for id in 0..45 {
            let (branch, place, half) = (id / 15, [dice.below(field), dice.below(field)], 1 + dice.below(9));
            scene += if id == 15 {
                "[group]\n[group.seed]\nactive = false\ntags = thing\nvar.id = 0\ncolor = red\nsize = 2\n"
            } else {
                ""
            };
            let parent = if branch == 1 { "group." } else { "" };
            scene += &format!(
                "[{parent}t{id}]\ntags = thing\nvar.id = {id}\nsize = {}\nposition = {place:?}\n",
                2 * half
            );
            things.push(Thing { id, order: (branch, id), is_in_group: branch == 1, place, half });
        }
        let (mut script, mut expected) = (Vec::new(), Vec::new());
        for round in 0..240 {
            let (here, to, half) = (
                [0; 2].map(|_| dice.below(field)),
                [0; 2].map(|_| dice.below(field)),
                1 + dice.below(field / 4),
            );
            things.sort_by_key(|thing| thing.order);
            let apart = |thing: &Thing| {
                [0, 1].map(|axis| thing.place[axis] + i64::from(thing.is_in_group) * group[axis] - here[axis])
            };
            let squared = |thing: &Thing| apart(thing).iter().map(|part| part * part).sum::<i64>();
            let nearest = (0..things.len()).min_by_key(|&at| squared(&things[at])).unwrap();
            let touched =
                things.iter().find(|thing| apart(thing).iter().all(|part| part.abs() < thing.half + 10));
            let under = things
                .iter()
                .rfind(|thing| apart(thing).iter().all(|&part| -thing.half < part && part <= thing.half));
            let within = things.iter().filter(|thing| squared(thing) <= 30 * 30).count();
            let [touched, under] = [touched, under].map(|thing| thing.map_or(-1, |thing| thing.id));
            expected.push(format!(
                "{} {touched} {under} {under} {within} {}",
                things[nearest].id,
                things.len()
            ));
            script.push(format!("set(position = {here:?}), ask"));
            let thing = &mut things[nearest];
            script.push(match dice.below(9) {
                0 | 1 => {
                    thing.place = to;
                    format!("with(nearest(thing), set(position = {to:?}))")
                }
                2 => {
                    thing.half = half;
                    format!("with(nearest(thing), set(size = {}))", 2 * half)
                }
                3 => {
                    things.remove(nearest);
                    [
                        "destroy(nearest(thing))",
                        "deactivate(nearest(thing))",
                        "with(nearest(thing), set(tags = gone))",
                    ][round as usize % 3]
                        .to_owned()
                }
                4 => {
                    group = to.map(|part| part / 4);
                    format!("set(group.position = {group:?})")
                }
                5 | 6 => {
                    let (id, is_in_group) = (100 + round, round % 2 == 0);
                    things.push(Thing {
                        id,
                        order: (if is_in_group { 1 } else { 3 }, id),
                        is_in_group,
                        place: to,
                        half: 3,
                    });
                    let prototype = if is_in_group { "group.seed" } else { "sprout" };
                    format!("spawn({prototype}, id={id}, size=6, position={to:?})")
                }
                7 if round % 4 == 0 => "wait(1t)".to_owned(),
                _ => "set(rotation = 0)".to_owned(),
            });
        }
        let ids = ["nearest(thing)", "touching(thing)", "at(x, y, thing)", "at(x, y)"].map(id_of).join(", ");
        scene += &format!(
            "[sprout]\nactive = false\ntags = thing\nvar.id = 0\n[asker]\nsize = 20\nvar.reach = 30\nscript = {}\n\
             [scripts]\nask = log({ids}, count(thing, distance(self) <= reach), count(thing))\n",
            script.join(", ")
        );
        // One that has lost the tag must not be found by the question that has none.
        let scene = scene.replace("tags = gone", "tags = gone, hitbox = none");
        assert_eq!(logged(&scene, 60), expected, "seed {seed}");
    }
}

/// An actor of any shape, perhaps turned and mirrored, and perhaps solid.
fn shaped(dice: &mut Dice, name: &str) -> String {
    let mut corner = || format!("({}.3, {}.7)", dice.below(60) - 30, dice.below(60) - 30);
    let points = [(); 5].map(|()| corner()).join(", ");
    let look = match dice.below(6) {
        0 => "shape = rect\nsize = 31, 9".to_owned(),
        1 => "shape = ellipse\nsize = 40, 13".to_owned(),
        2 => "shape = circle\nradius = 9\nanchor = top-left".to_owned(),
        3 => format!("shape = line\nthickness = 5\npoints = {points}\nhitbox = shape"),
        4 => format!("shape = line\npoints = {points}"),
        _ => format!("hitbox = polygon({points})"),
    };
    let (x, y, turn) = (dice.below(300), dice.below(300), dice.below(2) * dice.below(360));
    format!("[{name}]\n{look}\nposition = {x}.1, {y}.2\nrotation = {turn}\nsolid = {}\n", dice.below(2) == 0)
}

/// A tag that one actor has is never indexed, so asking after each by its own name is a plain search.
#[test]
fn shapes_of_every_kind_are_found_as_one_by_one() {
    const COUNT: usize = 24;
    let (mut dice, mut outcomes) = (Dice(7), [0; 4]);
    let mut scene = String::from("[stage]\n");
    for id in 0..COUNT {
        scene += &format!("{}tags = thing\nvar.id = {id}\n", shaped(&mut dice, &format!("t{id}")));
    }
    let ray = |tag: &str| {
        format!("if(ray(self, aim, {tag}), (ray(self, aim, {tag}).position - position).length, 9999)")
    };
    let answers = |tag: &str| {
        format!(
            "{}, {}, {}",
            id_of(&format!("touching({tag})")),
            id_of(&format!("at(x, y, {tag})")),
            ray(tag)
        )
    };
    let singly: Vec<String> =
        (0..COUNT).map(|id| format!("{}, t{id}.solid", answers(&format!("t{id}")))).collect();
    let change = "with(pick(nearest(thing), t1, t2), set(rotation = random(360), flip = {pick(\"x\", \"none\")}, scale = random(0.5, 2)))";
    scene += &format!(
        "{}var.aim = (0, 0)\nscript = repeat(80, (set(position = (random(300), random(300)), aim = position + polar(600, random(360))), \
         log({}, sees(aim), {}), {change}))\n",
        shaped(&mut dice, "asker"),
        answers("thing"),
        singly.join(", ")
    );
    let lines = logged(&scene.replace("repeat(80", "wait(1t), repeat(80"), 2);
    assert_eq!(lines.len(), 80);
    for line in lines {
        let number = |word: &str| word.parse().unwrap_or(f64::from(u8::from(word == "true")));
        let numbers: Vec<f64> = line.split(' ').map(number).collect();
        let (together, singly) = (&numbers[..4], numbers[4..].chunks(4));
        let found = |at: usize| singly.clone().map(move |answers| answers[at]).filter(|&id| id >= 0.0);
        let expected = [
            found(0).next().unwrap_or(-1.0),
            found(1).next_back().unwrap_or(-1.0),
            found(2).fold(9999.0, f64::min),
            f64::from(u8::from(!singly.clone().any(|answers| answers[2] < 9999.0 && answers[3] == 1.0))),
        ];
        assert!(together.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-3), "{expected:?} in {line}");
        let is_found = [together[0] >= 0.0, together[1] >= 0.0, together[2] < 9999.0, together[3] == 0.0];
        outcomes.iter_mut().zip(is_found).for_each(|(count, is_found)| *count += usize::from(is_found));
    }
    assert!(outcomes.iter().all(|count| (5..75).contains(count)), "{outcomes:?}");
}

fn actors(game: &Game) -> Vec<Value> {
    serde_json::from_str::<Value>(&game.state_json()).unwrap()["actors"].as_array().unwrap().clone()
}

fn place(actor: &Value) -> [f64; 2] {
    ["x", "y"].map(|axis| actor[axis].as_f64().unwrap())
}

#[test]
fn a_crowd_separates_as_a_plain_sum_says() {
    let mut game = load(
        "[stage]\n[dot]\ncount = 150\nposition = random(150), random(150)\nscript = separate(dot, 16, speed=120)",
    );
    let mut places: Vec<[f64; 2]> = actors(&game).iter().map(place).collect();
    for _ in 0..4 {
        game.tick(&Input::default());
        for at in 0..places.len() {
            let mut push = [0.0; 2];
            for other in &places {
                let away = [0, 1].map(|axis| places[at][axis] - other[axis]);
                let length = libm::hypot(away[0], away[1]);
                if length > 0.0 && length < 16.0 {
                    push = [0, 1].map(|axis| push[axis] + away[axis] / length * (16.0 - length) / 2.0);
                }
            }
            let scale = (2.0 / libm::hypot(push[0], push[1])).min(1.0);
            places[at] = [0, 1].map(|axis| places[at][axis] + push[axis] * scale);
        }
    }
    for (seen, expected) in actors(&game).iter().map(place).zip(places) {
        assert!(
            libm::hypot(seen[0] - expected[0], seen[1] - expected[1]) < 1e-3,
            "{seen:?} is not {expected:?}"
        );
    }
}

#[test]
fn a_polygon_covers_what_its_outline_winds_round() {
    let (mut dice, mut inside) = (Dice(3), 0);
    for count in [3, 4, 5, 6, 8, 12, 20, 40] {
        let corners: Vec<[f64; 2]> =
            (0..count).map(|_| [0; 2].map(|_| dice.below(8) as f64 * 10.0)).collect();
        let points: Vec<[f64; 2]> =
            (0..100).map(|_| [0.137, 0.411].map(|part| dice.below(70) as f64 + part)).collect();
        let asks: Vec<String> = points.iter().map(|[x, y]| format!("log(at({x}, {y}) != none)")).collect();
        let scene =
            format!("[stage]\non start = {}\n[shape]\nhitbox = polygon({corners:?})", asks.join(", "));
        let winds_round = |&[x, y]: &[f64; 2]| {
            let sides = corners.iter().zip(corners.iter().cycle().skip(1));
            let above = sides.filter(|(a, b)| {
                (a[0] < x) != (b[0] < x) && a[1] + (b[1] - a[1]) * (x - a[0]) / (b[0] - a[0]) < y
            });
            above.map(|(a, b)| if a[0] < b[0] { 1 } else { -1 }).sum::<i32>() != 0
        };
        inside += points.iter().filter(|point| winds_round(point)).count();
        let expected: Vec<String> = points.iter().map(|point| winds_round(point).to_string()).collect();
        assert_eq!(logged(&scene, 0), expected, "{corners:?}");
    }
    assert!((100..700).contains(&inside), "{inside}");
}

/// The ground is one polygon, one polygon for each stretch, or a thick line.
#[test]
fn a_body_walks_over_any_hills_at_an_even_pace_with_its_feet_on_the_ground() {
    for seed in 0..12 {
        let mut dice = Dice(seed);
        let mut heights = vec![100.0; 2];
        for _ in 0..14 {
            heights.push(
                heights[heights.len() - 1] + [-16.0, -8.0, -3.0, 0.0, 3.0, 8.0, 16.0][dice.below(7) as usize],
            );
        }
        let corner = |at: usize| format!("({}, {})", 16 * at, heights[at]);
        let top = (0..heights.len()).map(corner).collect::<Vec<_>>().join(", ");
        let stretch = |at: usize| {
            format!(
                "[g{at}]\nsolid = true\nhitbox = polygon({}, {}, ({}, 400), ({}, 400))\n",
                corner(at),
                corner(at + 1),
                16 * at + 16,
                16 * at
            )
        };
        let ground = match seed % 3 {
            0 => format!("[ground]\nsolid = true\nhitbox = polygon({top}, (240, 400), (0, 400))\n"),
            1 => (0..heights.len() - 1).map(stretch).collect(),
            _ => format!(
                "[ground]\nsolid = top\nshape = line\nthickness = 0\npoints = {top}\nhitbox = shape\n"
            ),
        };
        let speed = [60.0, 120.0, 97.0, 310.0][seed as usize % 4];
        let mut game = load(&format!(
            "[stage]\ngravity = 900\n[hero]\nsize = 8\nposition = 8, 95.99\nbody = true\nvar.stands = {{on_floor}}\n\
             script = wait(2t), right(216, speed={speed}), left(216, speed={speed})\n{ground}"
        ));
        let height_at = |x: f64| {
            heights[x as usize / 16]
                + (heights[x as usize / 16 + 1] - heights[x as usize / 16]) * (x % 16.0) / 16.0
        };
        (0..2).for_each(|_| game.tick(&Input::default()));
        for tick in 1..(432.0 / speed * 60.0) as u32 {
            game.tick(&Input::default());
            let hero = &actors(&game)[0];
            let ([x, y], gone) = (place(hero), speed * f64::from(tick) / 60.0);
            let highest =
                [x - 4.0, x + 4.0, ((x / 16.0).round() * 16.0).clamp(x - 4.0, x + 4.0)].map(height_at);
            let expected = [224.0 - (216.0 - gone).abs(), highest.into_iter().fold(f64::MAX, f64::min) - 4.0];
            let is_there = (x - expected[0]).abs() < 1e-4 && (y - expected[1]).abs() < 1e-2;
            assert!(
                is_there && hero["vars"]["stands"] == true,
                "seed {seed}, tick {tick}: {hero} is not at {expected:?}"
            );
        }
    }
}

#[test]
fn cells_read_and_block_as_they_were_last_written() {
    let (mut dice, mut cells) = (Dice(5), BTreeMap::new());
    let (mut script, mut expected) = (Vec::new(), Vec::new());
    for _ in 0..400 {
        // They lie round the places where the nodes of the tree of changes meet.
        let mut cell = || [0; 2].map(|_| [0, 6, 62][dice.below(3) as usize] + dice.below(4));
        let (written, read @ [column, row]) = (cell(), cell());
        let symbol = ["#", ".", " ", "~"][dice.below(4) as usize];
        cells.insert(written, symbol);
        let (x, y, seen) = (column * 10 + 5, row * 10 + 5, cells.get(&read).unwrap_or(&"#"));
        script.push(format!(
            "set(level{written:?} = \"{symbol}\"), log(level{read:?}, at({x}, {y}, solid) != none)"
        ));
        expected.push(format!("{seen} {}", *seen == "#"));
    }
    let scene = format!(
        "[stage]\non start = {}\n[level]\nmap = blank(70, 70, \"#\")\ncell = 10\nlegend.\"#\" = solid\nlegend.\"~\" = none",
        script.join(", ")
    );
    assert_eq!(logged(&scene, 0), expected);
}

#[test]
fn a_save_with_changed_cells_opens() {
    let scene = "[stage]\nscript = wait(1t), if(level[1, 0] == \"#\", load)\n\
        [level]\nmap = blank(5, 1, \"#\")\nlegend.\"#\" = solid\npersistent = scene\n\
        var.row = {join([level[column, 0] for column in range(5)], \"\")}";
    let files = MemoryFiles::new().with("scenes/main.txt", scene);
    let mut game = Game::load(files, "scenes/main.txt", Registry::new()).unwrap();
    game.restore_save("", include_bytes!("../formats/save-2-cells.json")).unwrap();
    (0..2).for_each(|_| game.tick(&Input::default()));
    assert_eq!(actors(&game)[0]["vars"]["row"], "#.. #");
}
