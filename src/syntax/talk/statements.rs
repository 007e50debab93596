//! A talk file as the statements that editors ask of.
//!
//! Each talk is one statement, as a named script is: its head is the key, and its lines are the value. The pieces of
//! that value are the speakers, words, conditions and steps of the lines, each marked with what it is.

use std::sync::Arc;

use super::{LineKind, lines};
use crate::diagnostic::Diagnostics;
use crate::source::FileId;
use crate::syntax::statement::Recorder;
use crate::syntax::{Segment, Snippet, Word};

/// What a piece of a talk's line is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TalkPart {
    Speaker,
    Mood,
    /// Words that begin their line, and so may yet turn out to be a speaker.
    Narration,
    Words,
    Condition,
    Steps,
    Jump,
}

pub(in crate::syntax) fn record(file: FileId, text: &Arc<str>, recorder: &mut Recorder) {
    let mut start_of_body = None;
    for line in lines(file, text, &mut Diagnostics::default()) {
        let range = line.span.start as usize..line.span.end as usize;
        if let LineKind::Head(head) = &line.kind {
            recorder.key(vec![Segment::new(&Word::new(head.text(), head.span()), false)], range.clone());
            // A value that is empty stands past the head's end, so that it holds no place of the head.
            let end = text.ceil_char_boundary(range.end + 1);
            recorder.value(end..end);
            start_of_body = None;
            continue;
        }
        recorder.value(*start_of_body.get_or_insert(range.start)..range.end);
        let mut parts = parts_of(line.kind);
        parts.sort_by_key(|(text, _)| text.span());
        parts.into_iter().for_each(|(text, part)| recorder.talk_part(text, part));
    }
}

fn parts_of(line: LineKind) -> Vec<(Snippet, TalkPart)> {
    match line {
        LineKind::Head(_) | LineKind::Else(None) => Vec::new(),
        LineKind::Say(speech) => {
            let words = if speech.speaker.is_some() { TalkPart::Words } else { TalkPart::Narration };
            let speaker = speech.speaker.map(|speaker| (speaker, TalkPart::Speaker));
            let mood = speech.mood.map(|mood| (mood, TalkPart::Mood));
            speaker.into_iter().chain(mood).chain([(speech.words, words)]).collect()
        }
        LineKind::Choice(choice) => {
            let conditions = choice.conditions.into_iter().chain(choice.unfinished);
            conditions.map(|it| (it, TalkPart::Condition)).chain([(choice.words, TalkPart::Words)]).collect()
        }
        LineKind::If(condition) | LineKind::Else(Some(condition)) => vec![(condition, TalkPart::Condition)],
        LineKind::Steps(steps) => vec![(steps, TalkPart::Steps)],
        LineKind::Jump(target) => vec![(target, TalkPart::Jump)],
    }
}
