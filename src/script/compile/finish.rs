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
        mark_last_calls(&mut code);
        let mut checker = LengthChecker {
            measured: vec![None; code.scripts.len()],
            calls: Vec::new(),
            breaks: 0,
            returns: 0,
            code: &mut code,
            problems,
        };
        for script in 0..checker.code.scripts.len() {
            checker.script(script, true, false);
        }
        for unit in checker.code.scripts.len()..checker.code.units.len() {
            checker.node(checker.code.units[unit].root(), true);
        }
        checker.scripts_inside_steps();
        fingerprint::mix_in_callees(&mut code);
        (code, references)
    }
}

/// Finds the calls that are the last thing which a named script, or a script that is an argument, does.
fn mark_last_calls(code: &mut Code) {
    let mut last: Vec<NodeId> = code.scripts.iter().map(|script| code.unit(script.unit).root()).collect();
    last.extend(code.nodes.iter().filter_map(|node| match node.op {
        Op::Argument(argument) => Some(argument.body),
        _ => None,
    }));
    while let Some(id) = last.pop() {
        let node = &mut code.nodes[id as usize];
        match &node.op {
            Op::Call(..) | Op::Perform(_) => node.is_last_call = true,
            Op::Sequence(members) => last.extend(members.last()),
            Op::If(..) | Op::OneOf(_) | Op::Match(_) | Op::Block(_) => last.extend(node.op.children()),
            _ => {}
        }
    }
}

struct LengthChecker<'a> {
    code: &'a mut Code,
    problems: &'a mut Diagnostics,
    /// For each named script that is measured, how long a call of it lasts and how many calls deep it goes.
    measured: Vec<Option<(Length, usize)>>,
    /// The named scripts being measured.
    calls: Vec<OpenCall>,
    /// How many `break`s and `return`s have been passed whose loop or script is still being measured.
    breaks: usize,
    returns: usize,
}

/// A named script that is being measured, and how the one before called it.
#[derive(Clone, Copy)]
struct OpenCall {
    script: usize,
    is_certain: bool,
    is_last: bool,
    /// Whether any step of it that is measured so far may take time.
    takes_time: bool,
}

impl LengthChecker<'_> {
    fn script(&mut self, script: usize, is_certain: bool, is_last: bool) -> Length {
        let call = OpenCall { script, is_certain, is_last, takes_time: false };
        if let Some(first) = self.calls.iter().position(|caller| caller.script == script) {
            return self.cycle(first, call);
        }
        if self.measured[script].is_none() && self.calls.len() <= MOST_NESTING {
            let root = self.code.unit(self.code.scripts[script].unit).root();
            let outside = (self.breaks, self.returns);
            self.calls.push(call);
            let length = match self.node(root, true) {
                Length::Endless if self.returns > outside.1 => Length::Bounded,
                length => length,
            };
            self.calls.pop();
            (self.breaks, self.returns) = outside;
            let callees = self.code.unit_of(root).nodes.clone().filter_map(|node| self.height_of_call(node));
            let height = 1 + callees.max().unwrap_or(0);
            self.measured[script] = Some((length, height));
            if height == MOST_NESTING + 1 {
                let message = format!("script calls nest deeper than the limit of {MOST_NESTING}");
                let problem = Diagnostic::error(self.code.scripts[script].word.span, message);
                self.problems.push(problem.help("a call in last place, or in `run(…)`, does not nest"));
            }
        }
        // A chain of calls in last place may be longer than is followed at once.
        self.measured[script].map_or(Length::Bounded, |(length, _)| length)
    }

    /// How many calls deep a node goes below its script. A call in last place takes its script's place, and one that
    /// is the whole body of a `run` does not count. That comes right before its `run`, since a node follows those
    /// inside it.
    fn height_of_call(&self, id: NodeId) -> Option<usize> {
        let is_run =
            matches!(self.code.nodes.get(id as usize + 1), Some(next) if matches!(next.op, Op::Run(_)));
        let node = self.code.node(id);
        match node.op {
            Op::Call(script, ..) if !is_run => {
                Some(self.measured[script]?.1 - usize::from(node.is_last_call))
            }
            _ => None,
        }
    }

    /// The length of a call that leads back to the open call at `first`. Reports one that is sure to fail.
    fn cycle(&mut self, first: usize, closing: OpenCall) -> Length {
        let links = || self.calls[first + 1..].iter().chain([&closing]);
        if !links().all(|call| call.is_certain) {
            return Length::Bounded;
        }
        let nests = !links().all(|call| call.is_last);
        if !nests && self.calls[first..].iter().any(|call| call.takes_time) {
            return Length::Endless;
        }
        let word = &self.code.scripts[self.calls[first].script].word;
        let names: Vec<&str> =
            self.calls[first..].iter().map(|call| &*self.code.scripts[call.script].word.text).collect();
        let (why, help) = if nests {
            let help = "put the call in last place, where it does not nest, or loop with `forever(…)`";
            (format!("past the nesting limit of {MOST_NESTING}"), help)
        } else {
            ("and no time passes".to_owned(), "add a step that takes time, such as `wait(1t)`")
        };
        let message =
            format!("this script calls itself without end, {why}: {} → {}", names.join(" → "), word.text);
        self.problems.push(Diagnostic::error(word.span, message).help(help));
        Length::Bounded
    }

    /// What `run` starts, and a script that is an argument, are no part of the script that they are written in. So
    /// they are measured last.
    fn scripts_inside_steps(&mut self) {
        for id in 0..self.code.nodes.len() as NodeId {
            match self.code.node(id).op {
                Op::Run(body) => _ = self.node(body, false),
                Op::Argument(_) => _ = self.node(id, false),
                _ => {}
            }
        }
    }

    /// Works out a node's length, and those of all the nodes inside it. `certain` says that it runs whenever the
    /// named script at hand does, which is what tells endless recursion from the kind that may stop.
    fn node(&mut self, id: NodeId, certain: bool) -> Length {
        let (node, breaks) = (self.code.node(id), self.breaks);
        self.breaks += usize::from(matches!(node.op, Op::Break));
        self.returns += usize::from(matches!(node.op, Op::Return));
        let children: SmallVec<[NodeId; 4]> = node.op.children().collect();
        let (timing, is_loop, exits) = (node.op.timing(), node.op.is_loop(), self.breaks + self.returns);
        let length = match timing {
            Timing::Declared => node.length,
            Timing::Script(script) => self.script(script, certain, node.is_last_call),
            Timing::InTurn => self.sequence(&children, certain),
            Timing::AllAtOnce | Timing::Inside => self.greatest(&children, certain),
            Timing::OneOf => self.greatest(&children, false),
            Timing::Counted | Timing::Forever => {
                let inside = self.greatest(&children, certain && timing == Timing::Forever);
                let may_be_left = self.breaks + self.returns > exits;
                match inside {
                    _ if timing == Timing::Forever && !may_be_left => Length::Endless,
                    Length::Endless if !may_be_left => Length::Endless,
                    Length::Instant => Length::Instant,
                    _ => Length::Bounded,
                }
            }
            Timing::Interrupted => match self.greatest(&children, false) {
                // With nothing inside, it only waits.
                Length::Instant if !children.is_empty() => Length::Instant,
                _ => Length::Bounded,
            },
        };
        if is_loop {
            self.breaks = breaks;
        }
        if let Some(call) = self.calls.last_mut() {
            call.takes_time |= length != Length::Instant;
        }
        self.code.nodes[id as usize].length = length;
        length
    }

    fn greatest(&mut self, members: &[NodeId], certain: bool) -> Length {
        members.iter().map(|&member| self.node(member, certain)).max().unwrap_or_default()
    }

    fn sequence(&mut self, members: &[NodeId], certain: bool) -> Length {
        let mut whole = Length::Instant;
        let (mut has_warned, exits) = (false, self.breaks + self.returns);
        for &member in members {
            if whole == Length::Endless && !has_warned {
                has_warned = true;
                let problem = Diagnostic::warning(
                    self.code.node(member).span,
                    "this is never reached: the step before it never ends",
                );
                self.problems.push(problem.help("give that step a `for=`, or join the two with `+`"));
            }
            let certain = certain && self.breaks + self.returns == exits;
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
