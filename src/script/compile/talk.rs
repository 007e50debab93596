//! Compiles the sections of `.talk` files.

use std::sync::Arc;

use super::{Compiler, Current};
use crate::diagnostic::{Diagnostic, Diagnostics, Severity};
use crate::math::mix;
use crate::script::talk::{Action, Answer, MOST_TALK_LOCALS, Question, Talk, TalkLine, Utterance};
use crate::script::words::is_word;
use crate::script::{Expr, Form, Kind, Length, Meaning, NodeId, Op, Special, UnitId, Value, callee_of};
use crate::source::{Name, NameMap, Span};
use crate::syntax::grammar::{self, Argument, Call};
use crate::syntax::talk::{Block, Branch, Choice, Section, Speech};
use crate::syntax::{Quoting, Snippet, Word, Written};

/// What compiling a talk has found beside its lines. Whether its problems count depends on who plays it.
#[derive(Clone, Debug)]
pub struct TalkFindings {
    pub problems: Diagnostics,
    /// As a [`Unit`](crate::script::Unit) has them, for all its lines together.
    pub reaches: Vec<(usize, bool)>,
    pub needs: Vec<Word>,
}

/// A talk while its lines are compiled.
struct Draft {
    name: Name,
    lines: Vec<TalkLine>,
    locals: Vec<Word>,
    /// The names of `locals`, which the lines share.
    names: Arc<[Name]>,
    /// How many `(once)` choices have had each text.
    once: NameMap<u64>,
}

/// What kind of line a key is for, so that equal words in different kinds differ.
#[derive(Clone, Copy)]
enum KeyKind {
    Say = 1,
    Ask = 2,
    Run = 3,
    Jump = 4,
    Unless = 5,
    Goto = 6,
    End = 7,
}

impl Draft {
    fn add(&mut self, action: Action, kind: KeyKind, source: u64, span: Span) -> usize {
        self.lines.push(TalkLine { action, key: mix(kind as u64, source), span, locals: self.names.clone() });
        self.lines.len() - 1
    }

    fn set_locals(&mut self, change: impl FnOnce(&mut Vec<Word>)) {
        let before = self.locals.len();
        change(&mut self.locals);
        if self.locals.len() != before {
            self.names = self.locals.iter().map(|word| word.name).collect();
        }
    }

    /// Aims the `Goto` or `Unless` at `from` at the line that is added next.
    fn lead_here(&mut self, from: usize) {
        let here = self.lines.len();
        if let Action::Goto(target) | Action::Unless(_, target) = &mut self.lines[from].action {
            *target = here;
        }
    }
}

fn exact(text: &Snippet) -> u64 {
    Name::exact(text.text()).0
}

impl Compiler<'_> {
    /// Comes after the named scripts, among which each talk has an empty one. Gives the findings in the order of
    /// [`Code::talks`](crate::script::Code::talks).
    pub fn talks(&mut self, sections: &[Section]) -> Vec<TalkFindings> {
        sections.iter().filter_map(|section| self.talk(section)).collect()
    }

    fn talk(&mut self, section: &Section) -> Option<TalkFindings> {
        let script = self.names.scripts.position(Name::new(callee_of(&section.head.text)))?;
        let word = self.code.scripts[script].word.clone();
        // A scene's own script of this name wins over it.
        if (word.span.file, word.span.start) != (section.head.span.file, section.head.span.start) {
            return None;
        }
        let mut draft = Draft {
            name: word.name,
            lines: Vec::new(),
            locals: Vec::new(),
            names: [].into(),
            once: NameMap::default(),
        };
        let parameters = self.code.scripts[script].parameters.iter().map(|(word, _)| word.clone());
        draft.set_locals(|locals| locals.extend(parameters));
        self.begin_with_talk_step(script, draft.locals.len());

        let (first_node, first_unit) = (self.code.nodes.len(), self.code.units.len());
        let earlier = std::mem::take(self.problems);
        self.blocks(&section.body, &mut draft);
        draft.add(Action::End, KeyKind::End, 0, word.span);
        let problems = std::mem::replace(self.problems, earlier);

        let units = &self.code.units[first_unit..];
        let reaches = units.iter().flat_map(|unit| unit.reaches.iter().copied()).collect();
        let mut needs: Vec<Word> = units.iter().flat_map(|unit| unit.needs.iter().cloned()).collect();
        let fault = problems.iter().find(|problem| problem.severity == Severity::Error).cloned();
        if fault.is_some() {
            self.code.nodes.truncate(first_node);
            self.code.units.truncate(first_unit);
            draft.lines.clear();
            needs.clear();
        }
        let units = first_unit as UnitId..self.code.units.len() as UnitId;
        self.code.talks.add(Talk { word, script, lines: draft.lines, units, fault });
        Some(TalkFindings { problems, reaches, needs })
    }

    /// Makes a talk's empty named script into `talk(name, other, [its parameters])`. That never changes with the
    /// talk's lines, so an edit to those leaves its callers alone.
    fn begin_with_talk_step(&mut self, script: usize, parameters: usize) {
        let (word, unit) = (&self.code.scripts[script].word, self.code.scripts[script].unit);
        let span = word.span;
        let values = (0..parameters).map(|at| Expr { form: Form::Parameter(at), span }).collect();
        let name = Form::Constant(Value::Text(word.text.clone()));
        let arguments =
            [name, Form::Special(Special::Other), Form::List(values)].map(|form| Some(Expr { form, span }));
        let op = Op::Step(self.built_in("talk"), arguments.into());
        let root = self.code.unit(unit).root() as usize;
        self.code.nodes[root].span = span;
        (self.code.nodes[root].op, self.code.nodes[root].length) = (op, Length::Bounded);
    }

    fn blocks(&mut self, blocks: &[Block], draft: &mut Draft) {
        let (locals, mut last_said) = (draft.locals.len(), None);
        for block in blocks {
            match block {
                Block::Say(speech) => last_said = Some(self.speech(speech, draft)),
                Block::Steps(steps) => {
                    grammar::split_list(steps).iter().for_each(|step| self.line_step(step, draft))
                }
                Block::Choices(choices) => self.choices(choices, last_said.take(), draft),
                Block::Branches(branches) => {
                    last_said = None;
                    self.branches(branches, draft);
                }
                Block::Jump(target) => self.jump(target, draft),
            }
        }
        draft.set_locals(|all| all.truncate(locals));
    }

    fn begin_line(&mut self, draft: &Draft) {
        self.current = Current { parameters: draft.locals.clone(), ..Current::default() };
    }

    /// Ends a line whose expressions the talk evaluates by itself. They get a unit all the same, with the step
    /// that does the same in a script, so that the checks and the lints see them.
    fn end_line(&mut self, op: Op, span: Span, draft: &Draft) {
        let unit = self.unit(&Written::List(Vec::new(), span), draft.name.child(Name::default()), 0);
        let root = self.code.unit(unit).root() as usize;
        self.code.nodes[root].op = op;
    }

    fn steps_line(&mut self, steps: &Snippet, draft: &Draft) -> NodeId {
        self.begin_line(draft);
        let place = draft.name.child(Name(grammar::fingerprint(steps)));
        // The same tokens compile differently among other locals.
        let salt = draft.names.iter().fold(0, |salt, name| mix(salt, name.0));
        let unit = self.unit(&Written::Text(steps.clone(), Quoting::Bare), place, salt);
        self.code.unit(unit).root()
    }

    fn said(&mut self, words: &Snippet) -> Expr {
        if !self.is_within_limits(words.span()) {
            return Expr { form: Form::Invalid, span: words.span() };
        }
        self.shown(|compiler| compiler.template(words, true))
    }

    fn speech(&mut self, speech: &Speech, draft: &mut Draft) -> usize {
        self.begin_line(draft);
        let speaker = speech.speaker.as_ref().map(|speaker| self.said(speaker));
        let mood = speech.mood.as_ref().map(|mood| self.template(mood, false));
        let words = self.said(&speech.words);
        if let Some(name) = speech.speaker.as_ref().filter(|it| self.names.actors.has(Name::new(it.text()))) {
            self.refer(name.span(), Meaning::Actor(Name::new(name.text())));
        }
        let span = speech.words.span();
        let say = Op::Step(self.built_in("say"), [Some(words.clone()), speaker.clone(), mood.clone()].into());
        self.end_line(say, span, draft);
        let source = mix(speech.speaker.as_ref().map_or(0, exact), exact(&speech.words));
        draft.add(Action::Say(Box::new(Utterance { speaker, mood, words })), KeyKind::Say, source, span)
    }

    fn line_condition(&mut self, condition: &Snippet, draft: &Draft) -> Expr {
        self.begin_line(draft);
        let span = condition.span();
        let expr = match self.is_within_limits(span) {
            true => self.value(condition, Kind::Condition),
            false => Expr { form: Form::Invalid, span },
        };
        // The unit that the next call closes must begin with this node.
        let first = self.code.nodes.len() as NodeId;
        let nothing = self.push(Op::Nothing, span);
        self.end_line(Op::If(expr.clone(), nothing, None), span, draft);
        if let Some(unit) = self.code.units.last_mut() {
            unit.nodes.start = first;
        }
        expr
    }

    /// One of the steps of a `>` line. `let` and `return` there are about the talk, not about the line.
    fn line_step(&mut self, step: &Snippet, draft: &mut Draft) {
        let (source, span) = (grammar::fingerprint(step), step.span());
        let name = Name::new(callee_of(step.text()));
        let built_in = self.vocabulary.step(name).filter(|_| !self.names.scripts.has(name));
        let call = built_in.and_then(|(id, declaration)| {
            let mut problems = Diagnostics::default();
            let call = grammar::parse_call(step, &mut problems).filter(|_| !problems.has_errors())?;
            Some((id, declaration.names.first(), call))
        });
        let is_named = |argument: &Argument| argument.name.as_ref().is_some_and(|name| is_word(name.text()));
        match call {
            Some((id, "return", call)) if call.arguments.is_empty() => {
                self.refer(call.name.span, Meaning::Step(id));
                draft.add(Action::End, KeyKind::Run, source, span);
            }
            Some((id, "let", call)) if !call.arguments.is_empty() && call.arguments.iter().all(is_named) => {
                self.refer(call.name.span, Meaning::Step(id));
                self.name_values(&call, draft);
            }
            _ => {
                let node = self.steps_line(step, draft);
                draft.add(Action::Run(node), KeyKind::Run, source, span);
            }
        }
    }

    fn name_values(&mut self, call: &Call, draft: &mut Draft) {
        for argument in &call.arguments {
            let Some(name) = &argument.name else { continue };
            if draft.locals.len() == MOST_TALK_LOCALS {
                let message =
                    format!("this is over the limit of {MOST_TALK_LOCALS} names of `let` in a talk");
                self.error(name.span(), message, "keep the values in a list, or go on in another talk");
                return;
            }
            self.begin_line(draft);
            let (word, value) = (Word::new(name.text(), name.span()), self.value(&argument.value, Kind::Any));
            self.end_line(Op::Nothing, value.span, draft);
            self.refer(word.span, Meaning::Parameter(word.span));
            let source = mix(word.name.0, grammar::fingerprint(&argument.value));
            draft.add(Action::Let(value), KeyKind::Run, source, word.span);
            draft.set_locals(|locals| locals.push(word));
        }
    }

    fn jump(&mut self, target: &Snippet, draft: &mut Draft) {
        let Some(call) = grammar::parse_call(target, self.problems) else { return };
        if !self.names.scripts.has(call.name.name) {
            let name = &call.name.text;
            let help = match self.vocabulary.step(call.name.name) {
                Some(_) => format!("that is a step: write `> {}`", target.text()),
                None => format!("begin it with `== {name}`, in this file or in another"),
            };
            let problem =
                Diagnostic::error(call.name.span, format!("there is no talk called `{name}`")).help(help);
            self.report(problem.suggest(name, self.names.scripts.candidates(self.problems, Severity::Error)));
            return;
        }
        let node = self.steps_line(target, draft);
        draft.add(Action::Jump(node), KeyKind::Jump, grammar::fingerprint(target), target.span());
    }

    fn branches(&mut self, branches: &[Branch], draft: &mut Draft) {
        let mut exits = Vec::new();
        for (at, branch) in branches.iter().enumerate() {
            let test = branch.condition.as_ref().map(|condition| {
                let action = Action::Unless(self.line_condition(condition, draft), 0);
                draft.add(action, KeyKind::Unless, grammar::fingerprint(condition), condition.span())
            });
            self.blocks(&branch.body, draft);
            if at + 1 < branches.len() {
                exits.push(draft.add(Action::Goto(0), KeyKind::Goto, 0, branch.span));
            }
            test.into_iter().for_each(|test| draft.lead_here(test));
        }
        exits.into_iter().for_each(|exit| draft.lead_here(exit));
    }

    fn choices(&mut self, choices: &[(Choice, Vec<Block>)], asked_by: Option<usize>, draft: &mut Draft) {
        let source = choices.iter().fold(0, |sum, (choice, _)| mix(sum, exact(&choice.words)));
        let question = draft.add(Action::End, KeyKind::Ask, source, choices[0].0.words.span());
        let (mut answers, mut exits) = (Vec::new(), Vec::new());
        for (choice, body) in choices {
            let conditions =
                choice.conditions.iter().map(|condition| self.line_condition(condition, draft)).collect();
            self.begin_line(draft);
            let (words, span) = (self.said(&choice.words), choice.words.span());
            self.end_line(
                Op::Step(self.built_in("say"), [Some(words.clone()), None, None].into()),
                span,
                draft,
            );
            let once = choice.is_once.then(|| {
                let earlier = draft.once.entry(Name(exact(&choice.words))).or_default();
                *earlier += 1;
                mix(mix(draft.name.0, exact(&choice.words)), *earlier)
            });
            answers.push(Answer { words, conditions, once, line: draft.lines.len() });
            self.blocks(body, draft);
            exits.push(draft.add(Action::Goto(0), KeyKind::Goto, 0, span));
        }
        exits.into_iter().for_each(|exit| draft.lead_here(exit));
        draft.lines[question].action = Action::Ask(Question { answers, asked_by, after: draft.lines.len() });
    }
}
