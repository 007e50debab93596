//! What can only be known once every script is compiled: how long each lasts, which call themselves, and
//! what each reaches.

use smallvec::SmallVec;

use super::Compiler;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::math::mix;
use crate::script::{Code, Length, MOST_NESTING, NodeId, Op, Reference, Timing};

impl Compiler<'_> {
    /// The scene's scripts, and every name that was met.
    pub fn finish(self) -> (Code, Vec<Reference>) {
        let Self { mut code, problems, references, names, .. } = self;
        code.actions.extend_from_slice(names.actions.words());
        let mut measure =
            Measure { heights: vec![None; code.scripts.len()], calls: Vec::new(), code: &mut code, problems };
        for script in 0..measure.code.scripts.len() {
            measure.script(script, true);
        }
        for unit in measure.code.scripts.len()..measure.code.units.len() {
            measure.node(measure.code.units[unit].root(), true);
        }
        measure.runs();
        spread_prints(&mut code);
        (code, references)
    }
}

struct Measure<'a> {
    code: &'a mut Code,
    problems: &'a mut Diagnostics,
    /// For each named script that is measured, how many calls deep it goes.
    heights: Vec<Option<usize>>,
    /// The named scripts being measured, and whether each is certain to be called by the one before.
    calls: Vec<(usize, bool)>,
}

impl Measure<'_> {
    fn script(&mut self, script: usize, certain: bool) -> Length {
        let root = self.code.unit(self.code.scripts[script].unit).root();
        if let Some(first) = self.calls.iter().position(|&(caller, _)| caller == script) {
            if certain && self.calls[first + 1..].iter().all(|&(_, certain)| certain) {
                self.report_cycle(first);
            }
            return Length::Bounded;
        }
        if self.heights[script].is_none() && self.calls.len() <= MOST_NESTING {
            self.calls.push((script, certain));
            self.node(root, true);
            self.calls.pop();
            let callees = self.code.unit_of(root).nodes.clone().filter_map(|node| self.callee(node));
            let height = 1 + callees.filter_map(|callee| self.heights[callee]).max().unwrap_or(0);
            self.heights[script] = Some(height);
            if height == MOST_NESTING + 1 {
                let message = format!("script calls nest deeper than the limit of {MOST_NESTING}");
                let problem = Diagnostic::error(self.code.scripts[script].word.span, message);
                self.problems
                    .push(problem.help("go on to the next script with `run(…)`, which does not nest"));
            }
        }
        self.code.node(root).length
    }

    /// The named script that a measured node calls.
    fn callee(&self, node: NodeId) -> Option<usize> {
        let is_run =
            matches!(self.code.nodes.get(node as usize + 1), Some(next) if matches!(next.op, Op::Run(_)));
        if let Op::Call(script, _) = self.code.node(node).op { (!is_run).then_some(script) } else { None }
    }

    fn report_cycle(&mut self, first: usize) {
        let word = &self.code.scripts[self.calls[first].0].word;
        let names: Vec<&str> =
            self.calls[first..].iter().map(|&(script, _)| &*self.code.scripts[script].word.text).collect();
        let message = format!(
            "this script calls itself without end, past the nesting limit of {MOST_NESTING}: {} → {}",
            names.join(" → "),
            word.text
        );
        let help = format!("loop with `forever(…)`, or start again with `run({})`", word.text);
        self.problems.push(Diagnostic::error(word.span, message).help(help));
    }

    /// What `run` starts is no part of the script that it is in, so it is measured last.
    fn runs(&mut self) {
        for node in 0..self.code.nodes.len() {
            if let Op::Run(body) = self.code.nodes[node].op {
                self.node(body, false);
            }
        }
    }

    /// Works out a node's length, and those of all the nodes inside it. `certain` says that it runs whenever the
    /// named script at hand does, which is what tells endless recursion from the kind that may stop.
    fn node(&mut self, id: NodeId, certain: bool) -> Length {
        let node = self.code.node(id);
        let children: SmallVec<[NodeId; 4]> = node.op.children().collect();
        let length = match node.op.timing() {
            Timing::Declared => node.length,
            Timing::Script(script) => self.script(script, certain),
            Timing::InTurn => self.sequence(&children, certain),
            Timing::AllAtOnce => self.greatest(&children, certain),
            Timing::OneOf => self.greatest(&children, false),
            Timing::Counted => match self.greatest(&children, false) {
                same @ (Length::Instant | Length::Endless) => same,
                _ => Length::Bounded,
            },
            Timing::Interrupted => match self.greatest(&children, false) {
                // With nothing inside, it only waits.
                Length::Instant if !children.is_empty() => Length::Instant,
                _ => Length::Bounded,
            },
            Timing::Forever => {
                self.greatest(&children, certain);
                Length::Endless
            }
        };
        self.code.nodes[id as usize].length = length;
        length
    }

    fn greatest(&mut self, members: &[NodeId], certain: bool) -> Length {
        members.iter().map(|&member| self.node(member, certain)).max().unwrap_or_default()
    }

    fn sequence(&mut self, members: &[NodeId], certain: bool) -> Length {
        let mut whole = Length::Instant;
        let mut is_reached = true;
        for &member in members {
            if whole == Length::Endless && std::mem::take(&mut is_reached) {
                let problem = Diagnostic::warning(
                    self.code.node(member).span,
                    "this is never reached: the step before it never ends",
                );
                self.problems.push(problem.help("give that step a `for=`, or join the two with `+`"));
            }
            whole = match (whole, self.node(member, certain)) {
                (Length::Endless, _) | (_, Length::Endless) => Length::Endless,
                (Length::Instant, only) => only,
                (_, Length::Open | Length::OpenEnded) => Length::OpenEnded,
                _ => Length::Bounded,
            };
        }
        whole
    }
}

/// Mixes into each unit's print those of the named scripts that it reaches, however they call one another.
fn spread_prints(code: &mut Code) {
    let reach = |unit: usize, prints: &[u64]| {
        let unit = &code.units[unit];
        unit.reaches.iter().fold(unit.print, |sum, &(script, _)| mix(sum, prints[script]))
    };
    let mut prints = vec![0; code.scripts.len()];
    for _ in 0..MOST_NESTING {
        prints = code.scripts.iter().map(|script| reach(script.unit as usize, &prints)).collect();
    }
    let whole: Vec<u64> = (0..code.units.len()).map(|unit| reach(unit, &prints)).collect();
    for (unit, print) in code.units.iter_mut().zip(whole) {
        unit.print = print;
    }
}
