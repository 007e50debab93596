//! The lines of a game's files that do most work, which the meter lists.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::source::Sources;
use crate::world::Costs;

/// How many lines are listed.
const LISTED: usize = 5;
/// How many characters of each are shown.
const SHOWN: usize = 30;

/// The steps that each line has taken, by file and line, with how the line begins.
#[derive(Clone, Default)]
pub struct LineCosts(BTreeMap<(Arc<str>, usize), (String, f64)>);

/// One line of the list.
#[derive(Debug, PartialEq)]
pub struct CostlyLine {
    /// Such as `main.txt:12`.
    pub place: String,
    pub excerpt: String,
    /// In a tick, on average, and rounded up.
    pub steps: u64,
}

impl LineCosts {
    /// Adds the costs of a tick. They are put down to lines at once, since a reload moves the text.
    pub fn add(&mut self, costs: &Costs, sources: &Sources) {
        for (span, steps) in costs.steps().filter(|&(_, steps)| steps > 0.0) {
            let Some(file) = sources.try_get(span.file) else { continue };
            let (line, _) = file.line_column(span.start);
            let start = || (excerpt(&file.text[file.line_range(line).unwrap_or_default()]), 0.0);
            self.0.entry((file.path.clone(), line)).or_insert_with(start).1 += steps;
        }
    }

    /// The lines that have cost most over so many ticks, the dearest first.
    pub fn dearest(&self, ticks: u32) -> Vec<CostlyLine> {
        let mut lines: Vec<_> = self.0.iter().collect();
        lines.sort_by(|(_, (_, one)), (_, (_, other))| other.total_cmp(one));
        let listed = lines.into_iter().take(LISTED).map(|((path, line), (excerpt, steps))| CostlyLine {
            place: format!("{}:{line}", path.strip_prefix("scenes/").unwrap_or(path)),
            excerpt: excerpt.clone(),
            steps: (steps / f64::from(ticks.max(1))).ceil() as u64,
        });
        listed.collect()
    }
}

fn excerpt(line: &str) -> String {
    let line = line.trim();
    match line.char_indices().nth(SHOWN) {
        Some((end, _)) => format!("{}…", line[..end].trim_end()),
        None => line.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Game, Registry};
    use crate::source::MemoryFiles;
    use crate::world::Input;

    /// The dearest lines of the ticks from the 60th to the 70th, with their steps.
    fn dearest(scene: &str) -> Vec<(String, u64)> {
        let files = MemoryFiles::new().with("main.txt", scene);
        let (mut game, mut lines) =
            (Game::load(files, "main.txt", Registry::new()).unwrap(), LineCosts::default());
        (0..60).for_each(|_| game.tick(&Input::default()));
        for _ in 0..10 {
            game.parts().0.world.count_costs(true);
            game.tick(&Input::default());
            let world = &mut game.parts().0.world;
            lines.add(&world.count_costs(false).unwrap(), &world.scene.sources);
        }
        lines.dearest(10).into_iter().map(|line| (line.place, line.steps)).collect()
    }

    #[test]
    fn work_is_put_down_to_the_innermost_script_loop_or_function() {
        let found = dearest(
            "[vars]\nn = 0\n[scripts]\nfn total(k) = sum([i * k for i in range(4000)])\n\
             work = set(n = total(n % 2)),\n    repeat(100, set(n += 1))\n\
             [a]\non every(1t) = work\n[b]\ncount = 100\nx = {time}\n",
        );
        let places: Vec<&str> = found.iter().map(|(place, _)| &**place).collect();
        assert_eq!(places[..3], ["main.txt:4", "main.txt:6", "main.txt:11"], "{found:?}");
        assert!((100..200).contains(&found[1].1), "{found:?}");
    }

    #[test]
    fn values_whose_inputs_stand_still_do_no_work() {
        let scene = "[vars]\nlevel = 1\nticks = 0\nall_of = {[level * n for n in range(9)]}\n\
             [stage]\non every(1t) = set(ticks += 1), set(hero.timer += 1)\n\
             [hero]\nvar.hp = 3\nvar.timer = 0\nvelocity = 5, 0\n\
             [guard]\ncount = 50\nvar.hp = 2\nvar.seen = {[hp, index]}\nopacity = {hp / 4}\nwidth = {hero.hp + all_of[1]}\n\
             text = \"{name} {level}\"\non when(x > 90 or hp <= 0 or not hero.visible) = destroy\non hit(hero) = destroy\n\
             [runner]\ncount = 50\nvar.hp = 2\nvelocity = 1, 1\non when(hp < level) = destroy\non every(9s) = hide\n";
        let places: Vec<String> = dearest(scene).into_iter().map(|(place, _)| place).collect();
        assert_eq!(places, ["main.txt:6"]);
    }
}
