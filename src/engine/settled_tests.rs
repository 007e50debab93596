//! A game whose values settle plays exactly as one whose values are all polled.
//!
//! Random scenes are written twice. In the second, every value in braces and every condition also reads `time`, which
//! keeps it from settling. Both get the same keys, rewinds and reloads, and must agree after every tick.

use std::sync::Arc;

use super::{Game, Loader, Notice, Registry, Reload, State};
use crate::math::Random;
use crate::scene::Key;
use crate::script::Button;
use crate::source::MemoryFiles;
use crate::world::Input;

/// Numbers that any actor can read.
const SHARED: &str = "g; h; list[0]; len(list); bag.gold; twice(g); hero.hp; hero.x; hero.y; hero.width; hero.rotation; \
    hero.opacity; hero.depth; hero.speed; hero.scale.x; hero.velocity.x; hero.angular_velocity; hero.animation_speed; \
    if(hero.visible, 1, 0); if(hero.paused, 1, 0); if(hero.active, 1, 0); if(hero.color == red, 1, 0); \
    if(hero.tint == red, 1, 0); if(hero.flip == \"x\", 1, 0); len(hero.text); hero.font_size; chosen.hp; \
    if(chosen == none, 1, 2); len(\"{party}\"); stage.width / 100; pawn.out; last.out; 6 / g; count(pawn)";
/// Those that mean something of its own to each.
const OWN: &str =
    "hp; out; x; y; index; opacity; depth; width; height; if(visible, 1, 0); parent.x; self.speed; live[1]";
const TARGETS: &str = "x; y; rotation; opacity; depth; speed; width; height; font_size; text; var.hp; scale";
const SWITCHES: &str = "visible; paused; active";
const ACTIONS: &str = "set(g = (g + 1) % 3); set(h += 1); set(list[0] += 1); set(list += 2); set(list = reverse(list)); \
    set(bag.gold += 1); set(hero.hp = (hero.hp + 1) % 4); set(hero.x += 1); with(hero, down(3, 60)); \
    set(hero.width += 1); set(hero.rotation += 1); set(hero.opacity = 1 - hero.opacity); set(hero.depth += 1); \
    set(hero.speed += 1); set(hero.scale += 1); set(hero.velocity.x = 60 - hero.velocity.x); \
    set(hero.angular_velocity = 60 - hero.angular_velocity); set(hero.animation_speed += 1); \
    set(hero.visible = not hero.visible); set(hero.paused = not hero.paused); set(hero.active = not hero.active); \
    set(hero.color = red); set(hero.tint = red); set(hero.flip = x); set(hero.text += \"a\"); set(hero.font_size += 1); \
    set(chosen = pick(all(pawn))); set(party = all(pawn)); destroy(chosen); set(chosen.hp += 1); set(chosen.x += 1); \
    set(chosen.out = 9); set(chosen.opacity = 0.5); set(chosen.parent = hero); set(chosen.paused = not chosen.paused); \
    each(pawn, set(hp += 1)); each(pawn, set(paused = not paused)); each(pawn, set(active = true, visible = true)); \
    each(tip, set(y += 1, width = 7, depth = 3, text = \"b\")); each(row, set(hp += 1)); spawn(pawn); set(live = [0, 0]); \
    set(stage.width += 100)";
const KEYS: &str = "abcdefghijklmnopqrstuvwxyz";

struct Author(Random);

impl Author {
    fn below(&mut self, count: usize) -> usize {
        (self.0.fraction() * count as f64) as usize
    }

    fn pick(&mut self, choices: &str) -> String {
        let choices: Vec<&str> = choices.split("; ").collect();
        choices[self.below(choices.len())].to_owned()
    }

    fn number(&mut self) -> String {
        let [a, b, c] = [(); 3].map(|()| {
            let choices = if self.below(3) == 0 { OWN } else { SHARED };
            self.pick(choices)
        });
        match self.below(4) {
            0 => format!("if({a} % 2 < 1, {b}, {c})"),
            1 => format!("({a} + {b}) % 50"),
            _ => a,
        }
    }

    /// The lines of an actor. What stands between `«` and `»` is what may settle.
    fn actor(&mut self) -> String {
        let mut lines = format!("shape = rect\nvar.out = {{«{}»}}\n", self.number());
        let target = self.pick(TARGETS);
        lines += if target == "var.hp" { "" } else { "var.hp = 2\n" };
        lines += &format!("{target} = {{«1 + abs({})»}}\n", self.number());
        if self.below(3) == 0 {
            lines += &format!("{} = {{«{} % 3 < 2»}}\n", self.pick(SWITCHES), self.number());
        }
        for limit in 1..=self.below(3) {
            let action = if self.below(2) == 0 { self.pick(ACTIONS) } else { "wait(2t)".to_owned() };
            let action = action.replace("spawn(pawn)", "hide");
            let condition = format!("{} % {} < 1", self.number(), limit + 1);
            lines += &format!("on when(«{condition}») = log(\"{{self}} {limit}\"), {action}\n");
        }
        lines + if self.below(4) == 0 { "on every(7t) = log(out)\n" } else { "" }
    }

    /// A section each.
    fn scene(&mut self) -> Vec<String> {
        let mut stage = "[stage]\nsize = 200, 200\non press(f4) = save\non press(f10) = load\n".to_owned();
        for key in KEYS.chars() {
            stage += &format!("on press({key}) = {}, {}\n", self.pick(ACTIONS), self.pick(ACTIONS));
        }
        let vars = "[vars]\ng = 1\nh = 2\nlist = [1, 2]\nbag = (gold = 0)\nchosen = none\nparty = []\n\
            live = {«[g, h + hero.hp]»}\n[scripts]\nfn twice(n) = 2 * n + h\n[hero]\nvar.hp = 3\ntext = \"h\"\n";
        let mut sections = vec![stage, vars.to_owned()];
        for head in
            ["[pawn]\ncount = 3", "[pawn.tip]", "[row]\nfor = {list}\nvar.own = {«item + 1»}", "[last]"]
        {
            sections.push(format!("{head}\n{}", self.actor()));
        }
        sections
    }
}

/// The scene as it is, and with nothing that can settle.
fn loaders(sections: &[String]) -> [Loader; 2] {
    [("(", ")"), ("if(time < 0, 0, ", ")")].map(|(before, after)| {
        let text = sections.concat().replace('«', before).replace('»', after);
        Loader::new(Arc::new(MemoryFiles::new().with("main.txt", text)), Registry::new())
    })
}

fn start(sections: &[String]) -> [Game; 2] {
    loaders(sections).map(|loader| {
        let loaded = loader.load("main.txt");
        let game = Game::start(loader, &loaded, None, 0);
        game.unwrap_or_else(|| panic!("{}\n{:?}", sections.concat(), loaded.problems()))
    })
}

/// The state, the keys that it leaves out, and what has been logged or has failed.
fn observe(game: &mut Game) -> (String, Vec<String>) {
    let said = game.take_notices().into_iter().filter_map(|notice| match notice {
        Notice::Log(line) => Some(line),
        Notice::Problem(problem) => Some(problem.message().to_owned()),
        _ => None,
    });
    let mut said: Vec<String> = said.collect();
    let (world, actors) = (&game.state().world, &game.state().world.actors);
    let rest = |&slot: &u32| format!("{} {}", actors.depth.get(slot), actors.speed.get(slot));
    said.extend(world.order().iter().map(rest));
    (game.state_json(), said)
}

fn play(seed: u64) {
    let mut author = Author(Random::new(seed));
    let mut sections = author.scene();
    let mut games = start(&sections);
    let mut snapshots: Option<[State; 2]> = None;
    for tick in 0..240 {
        let mut input = Input::default();
        let mut tap = |key: &str| input.press(Button::named(key).unwrap());
        // Bursts and long calms, since a value that has been restless waits before it settles again.
        match author.below(if tick % 80 < 20 { 30 } else { 200 }) {
            0..16 => tap(&KEYS[author.below(KEYS.len())..][..1]),
            16 => tap("f4"),
            17 => tap("f10"),
            18 => snapshots = Some(games.each_ref().map(|game| game.state().clone())),
            19 => {
                for (game, snapshot) in games.iter_mut().zip(snapshots.take().into_iter().flatten()) {
                    *game.parts().0 = snapshot;
                }
            }
            20 => {
                let at = 2 + author.below(sections.len() - 2);
                sections[at] = author.scene().swap_remove(at);
                for (game, loader) in games.iter_mut().zip(loaders(&sections)) {
                    assert!(game.apply(&loader.load("main.txt"), Reload::Keep), "{}", sections.concat());
                }
            }
            _ => {}
        }
        let [settling, polled] = games.each_mut().map(|game| {
            game.tick(&input);
            observe(game)
        });
        assert_eq!(settling, polled, "seed {seed}, tick {tick}\n{}", sections.concat());
    }
}

#[test]
fn settling_changes_nothing() {
    let seeds = if std::env::var_os("PAPERSTAGE_FULL_TESTS").is_some() { 300 } else { 8 };
    (0..seeds).for_each(play);
}

#[test]
fn a_reader_of_any_key_hears_what_changes_it() {
    let changes: Vec<&str> = ACTIONS
        .split("; ")
        .filter(|it| it.starts_with("set(hero.") || it.starts_with("set(stage."))
        .collect();
    // Each change comes after a calm in which all have settled.
    let script: String = changes.iter().map(|change| format!("wait(40t), {change}, ")).collect();
    let mut sections = vec![format!("[stage]\nscript = {script}wait(1)\n[hero]\nvar.hp = 3\ntext = \"h\"\n")];
    for (at, key) in Key::ALL.iter().enumerate() {
        sections.push(format!("[reader{at}]\nvar.seen = {{«[hero.{0}, stage.{0}]»}}\n", key.name()));
    }
    let mut games = start(&sections);
    for change in changes {
        let [settling, polled] = games.each_mut().map(|game| {
            (0..40).for_each(|_| game.tick(&Input::default()));
            observe(game)
        });
        assert_eq!(settling, polled, "{change}");
    }
}
