//! A text that has been set in lines, with its markup read.

use std::sync::Arc;

use super::OnMissing;
use crate::assets::{Font, Layout, RunStyle, Styling, TextStyle};
use crate::math::{Vec2, mix};
use crate::scene::{Asset, Library};
use crate::script::FileKind;
use crate::script::markup::{self, Tag, Token};
use crate::source::Name;

/// A text that has been broken into lines of placed letters.
pub struct LaidOutText {
    pub layout: Layout,
    /// Equal for equal layouts.
    pub fingerprint: u64,
    /// What the layout was made from. It keeps the font and the images, so that no other can get their addresses,
    /// which are part of `fingerprint`.
    source: TextSource,
}

/// All that a layout is made from.
pub(super) struct TextSource {
    /// Without tags.
    words: Arc<str>,
    styling: Option<Box<Styling>>,
    font: Option<Arc<Font>>,
    /// Which face of the font's collections.
    face: Option<Arc<str>>,
    style: TextStyle,
    /// Of the words and their styling.
    fingerprint: u64,
}

impl TextSource {
    /// A text that is shown as it is written.
    pub fn plain(text: &Arc<str>, style: TextStyle) -> Self {
        let words = match markup::plain(text) {
            std::borrow::Cow::Borrowed(_) => text.clone(),
            std::borrow::Cow::Owned(words) => words.into(),
        };
        Self { fingerprint: Name::exact(&words).0, words, styling: None, font: None, face: None, style }
    }

    /// A text whose tags are obeyed. An image that is not loaded is left out, and `on_missing` is told of it.
    pub fn marked(text: &str, style: TextStyle, library: &Library, on_missing: OnMissing<'_>) -> Self {
        let (mut words, mut styling) = (String::new(), Styling::default());
        let mut fingerprint = mix(1, Name::exact(text).0);
        // For each open tag: the style outside it, and whether it is a ruby.
        let mut open: Vec<(RunStyle, bool)> = Vec::new();
        let mut current = RunStyle::default();
        for (range, token) in markup::tokens(text) {
            let before = current;
            match token {
                Token::Words(part) => words.push_str(&markup::plain(part)),
                Token::Mistake(_) => words.push_str(&markup::plain(&text[range])),
                Token::Image(file) => match library.get(FileKind::Image, &file) {
                    Some(Asset::Image(image)) => {
                        fingerprint = mix(fingerprint, Arc::as_ptr(image).addr() as u64);
                        styling.images.push((words.len(), image.clone()));
                        words.push(Styling::IMAGE);
                    }
                    Some(_) => {}
                    None => on_missing(FileKind::Image, &file.into()),
                },
                Token::Open(tag) => {
                    open.push((current, matches!(tag, Tag::Ruby(_))));
                    match tag {
                        Tag::Color(color) => current.color = Some(color),
                        Tag::Bold => current.is_bold = true,
                        Tag::Size(size) => current.size = Some(size),
                        Tag::Wave => current.waves = true,
                        Tag::Shake => current.shakes = true,
                        Tag::Ruby(reading) => styling.rubies.push((words.len()..words.len(), reading)),
                    }
                }
                Token::Close | Token::NeverClosed => {
                    let (outer, is_ruby) = open.pop().unwrap_or_default();
                    current = outer;
                    if let Some((letters, _)) = styling.rubies.last_mut().filter(|_| is_ruby) {
                        letters.end = words.len();
                    }
                }
            }
            if current != before {
                styling.runs.pop_if(|(start, _)| *start == words.len());
                styling.runs.push((words.len(), current));
            }
        }
        Self {
            words: words.into(),
            styling: Some(Box::new(styling)),
            font: None,
            face: None,
            style,
            fingerprint,
        }
    }

    pub fn in_font(self, font: Option<&Arc<Font>>, face: Option<&Arc<str>>) -> Self {
        Self { font: font.cloned(), face: face.cloned(), ..self }
    }

    /// Equal for equal layouts.
    pub fn fingerprint(&self) -> u64 {
        let TextStyle { size, weight, align, follows_direction, wrap, outline, line_spacing } = self.style;
        let numbers = [size, weight, wrap.unwrap_or(-1.0), outline, line_spacing].map(f64::to_bits);
        let others = [
            2 * align as u64 + u64::from(follows_direction),
            self.font.as_ref().map_or(0, |font| Arc::as_ptr(font).addr() as u64),
            self.face.as_ref().map_or(0, |face| Name::exact(face).0),
        ];
        numbers.into_iter().chain(others).fold(self.fingerprint, mix)
    }

    fn layout(&self, style: &TextStyle) -> Layout {
        let (builtin, unstyled) = (Font::builtin(), Styling::default());
        let font = self.font.as_deref().unwrap_or(&builtin);
        // `check` reports a face that the font lacks. Its first serves then.
        let chosen = self.face.as_ref().and_then(|face| font.with_face(face).ok());
        let styling = self.styling.as_deref().unwrap_or(&unstyled);
        chosen.as_ref().unwrap_or(font).layout_styled(&self.words, styling, style)
    }

    pub fn lay_out(self) -> LaidOutText {
        LaidOutText { layout: self.layout(&self.style), fingerprint: self.fingerprint(), source: self }
    }
}

impl LaidOutText {
    /// A line in the built-in font.
    pub fn plain(text: &str, size: f64, fingerprint: u64) -> Self {
        let source = TextSource::plain(&text.into(), TextStyle { size, ..TextStyle::default() });
        Self { fingerprint, ..source.lay_out() }
    }

    /// A text with markup, whose images are those that `library` has.
    pub fn marked(text: &str, font: Option<&Arc<Font>>, style: TextStyle, library: &Library) -> Self {
        TextSource::marked(text, style, library, &mut |_, _| {}).in_font(font, None).lay_out()
    }

    /// The size that the text would have if its lines broke at this width. It is as wide as the widest of them.
    pub fn size_at(&self, wrap: Option<f64>) -> Vec2 {
        if wrap == self.source.style.wrap {
            return self.layout.natural_size();
        }
        self.source.layout(&TextStyle { wrap, ..self.source.style }).natural_size()
    }
}
