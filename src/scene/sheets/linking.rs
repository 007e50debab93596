//! Finds what `sheet` names, and the files that `{animation}` in a path stands for.

use std::cell::RefCell;
use std::sync::{Arc, LazyLock};

use super::sheet::Sheet;
use crate::assets::{Image, TableOptions};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::scene::{Asset, LibraryBuilder};
use crate::script::{ANIMATION, FileKind, Linker, ListedLevel, Value};
use crate::source::{Name, NameMap, Span};

/// How many files all the paths with `{animation}` may look for.
const MOST_TRIES: usize = 20_000;

static LPC: LazyLock<Arc<Sheet>> = LazyLock::new(|| Arc::new(Sheet::lpc()));

/// The sheets of a library that are not files.
#[derive(Clone, Default)]
pub struct Shelf {
    /// In the order written.
    pub declared: Vec<Arc<Sheet>>,
    by_name: NameMap<usize>,
    /// Those that images bring, by the image's address.
    brought: NameMap<Option<Arc<Sheet>>>,
    tries: usize,
}

/// Art with one file for each animation.
#[derive(Debug)]
pub struct Series {
    /// By the name that stands for `{animation}`, in the order of the clips. There is at least one.
    pub files: Vec<(Arc<str>, Arc<Image>)>,
    /// The place of each among those.
    places: NameMap<usize>,
}

impl Series {
    /// The image that has this in place of `{animation}`.
    pub fn image(&self, name: &str) -> Option<&Arc<Image>> {
        self.places.get(&Name::exact(name)).map(|&at| &self.files[at].1)
    }
}

fn address(image: &Arc<Image>) -> Name {
    Name(Arc::as_ptr(image).addr() as u64).child(Name(0))
}

impl Shelf {
    pub(super) fn declare(&mut self, sheet: Arc<Sheet>) {
        self.by_name.insert(Name::new(&sheet.name), self.declared.len());
        self.declared.push(sheet);
    }

    /// A declared or ready-made sheet.
    pub fn named(&self, text: &str) -> Option<&Arc<Sheet>> {
        let name = Name::new(text);
        self.by_name
            .get(&name)
            .map(|&at| &self.declared[at])
            .or_else(|| (name == Name::exact("lpc")).then(|| &*LPC))
    }

    /// The tags and timing that an image of the library brings.
    pub fn brought_by(&self, image: &Arc<Image>) -> Option<&Arc<Sheet>> {
        self.brought.get(&address(image))?.as_ref()
    }

    /// Takes note of an image that the library holds from now on.
    pub fn admit(&mut self, name: &str, image: &Arc<Image>) {
        self.brought.entry(address(image)).or_insert_with(|| Sheet::of_image(name, image).map(Arc::new));
    }
}

/// Lets sheets be put in the library while a compiler links through it.
impl Linker for &RefCell<LibraryBuilder<'_, '_>> {
    fn link(&mut self, kind: FileKind, written: &str, span: Span, problems: &mut Diagnostics) -> Arc<str> {
        self.borrow_mut().link(kind, written, span, problems)
    }

    fn table(
        &mut self,
        written: &str,
        options: &TableOptions,
        span: Span,
        problems: &mut Diagnostics,
    ) -> Option<(Value, u64)> {
        self.borrow_mut().table(written, options, span, problems)
    }

    fn levels(&mut self, folder: Option<&str>, span: Span, problems: &mut Diagnostics) -> Vec<ListedLevel> {
        self.borrow_mut().levels(folder, span, problems)
    }
}

impl LibraryBuilder<'_, '_> {
    /// What a name stands for if that is not just one file.
    pub(in crate::scene) fn compound(
        &mut self,
        kind: FileKind,
        written: &str,
        span: Span,
        problems: &mut Diagnostics,
    ) -> Option<Asset> {
        match (kind, self.library.shelf.named(written)) {
            (FileKind::Sheet, Some(sheet)) => Some(Asset::Sheet(sheet.clone())),
            (FileKind::Sheet, None) if !written.contains('.') => {
                let known = self.library.shelf.declared.iter().map(|sheet| &*sheet.name).chain(["lpc"]);
                let help = format!(
                    "declare `[sheet.{written}]` (above any sheet that is `from` it), or name an atlas file"
                );
                let problem = Diagnostic::error(span, format!("unknown sheet `{written}`")).help(help);
                problems.push(problem.suggest(written, known));
                Some(Asset::Missing)
            }
            (FileKind::Image, _) if written.contains(ANIMATION) => Some(self.series(written, span, problems)),
            _ => None,
        }
    }

    fn series(&mut self, written: &str, span: Span, problems: &mut Diagnostics) -> Asset {
        let (mut seen, shelf) = (NameMap::default(), &self.library.shelf);
        let clips = shelf.declared.iter().chain([&*LPC]).flat_map(|sheet| &sheet.clips);
        let names: Vec<Arc<str>> = (clips.take(if shelf.tries > MOST_TRIES { 0 } else { usize::MAX }))
            .map(|clip| clip.file.clone())
            .filter(|file| seen.insert(Name::exact(file), ()).is_none())
            .collect();
        self.library.shelf.tries += names.len();
        if self.library.shelf.tries > MOST_TRIES {
            let message = "the paths with `{animation}` look for more than the limit of 20,000 files";
            problems.push(Diagnostic::error(span, message).help("put several animations in one image"));
            return Asset::Missing;
        }
        let (mut files, mut is_found) = (Vec::new(), false);
        for name in &names {
            let path = written.replace(ANIMATION, name);
            // With a limit of 0 bytes, this only asks whether there is such a file.
            if self.reader.find(&path, self.sources.path(span.file), 0).is_err_and(|why| why.missing) {
                continue;
            }
            is_found = true;
            if let Asset::Image(image) = self.fetch(FileKind::Image, &path, span, problems).asset {
                files.push((name.clone(), image));
            }
        }
        if !is_found {
            let help = format!(
                "it stands for a file for each clip, such as `{}`",
                written.replace(ANIMATION, &names[0])
            );
            problems
                .push(Diagnostic::error(span, format!("cannot find any file for `{written}`")).help(help));
        }
        let places = files.iter().enumerate().map(|(at, (name, _))| (Name::exact(name), at)).collect();
        if files.is_empty() { Asset::Missing } else { Asset::Series(Arc::new(Series { files, places })) }
    }
}
