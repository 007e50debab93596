//! What can only be known once every script is compiled: how long each lasts, which call themselves, and
//! what each reaches.

use smallvec::SmallVec;

use super::{Compiler, fingerprint};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::script::{Code, Length, MOST_NESTING, NodeId, Op, Reference, Timing};

impl Compiler<'_> {
    /// The scene's scripts, and every name that was met.
    pub fn finish(self) -> (Code, Vec<Reference>) {
        let Self { mut code, problems, references, names, .. } = self;
        code.actions.extend_from_slice(names.actions.words());
        let mut checker = LengthChecker {
            heights: vec![None; code.scripts.len()],
            calls: Vec::new(),
            code: &mut code,
            problems,
        };
        for script in 0..checker.code.scripts.len() {
            checker.script(script, true);
        }
        for unit in checker.code.scripts.len()..checker.code.units.len() {
            checker.node(checker.code.units[unit].root(), true);
        }
        checker.runs();
        fingerprint::mix_in_callees(&mut code);
        (code, references)
    }
}

struct LengthChecker<'a> {
    code: &'a mut Code,
    problems: &'a mut Diagnostics,
    /// For each named script that is measured, how many calls deep it goes.
    heights: Vec<Option<usize>>,
    /// The named scripts being measured, and whether each is certain to be called by the one before.
    calls: Vec<(usize, bool)>,
}

impl LengthChecker<'_> {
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

    /// The named script that a node calls. A call that is the whole body of a `run` does not nest, so it does not
    /// count. Such a call comes right before its `run`, since a node follows those inside it.
    fn callee(&self, node: NodeId) -> Option<usize> {
        let is_run =
            matches!(self.code.nodes.get(node as usize + 1), Some(next) if matches!(next.op, Op::Run(_)));
        match self.code.node(node).op {
            Op::Call(script, _) if !is_run => Some(script),
            _ => None,
        }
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
        let mut has_warned = false;
        for &member in members {
            if whole == Length::Endless && !has_warned {
                has_warned = true;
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
