//! Finds what `sheet` names, and the files that `{animation}` in a path stands for.

use std::cell::RefCell;
use std::sync::{Arc, LazyLock};

use super::sheet::Sheet;
use crate::assets::{AssetError, Atlas, Image};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::scene::{Asset, LibraryBuilder};
use crate::script::{ANIMATION, FileKind, Linker};
use crate::source::{Found, Name, NameMap, Span, TEXT_LIMIT};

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
        if files.is_empty() { Asset::Missing } else { Asset::Series(Arc::new(Series { files })) }
    }

    /// An atlas with the picture that it names, or an animated image that serves as a layout.
    pub(in crate::scene) fn sheet_file(&mut self, found: &Found) -> Result<Asset, AssetError> {
        let (stem, extension) = found.path.rsplit_once('.').unwrap_or((&found.path, ""));
        let name = found.path.rsplit('/').next().unwrap_or_default();
        let extension = extension.to_ascii_lowercase();
        if ["ase", "aseprite", "gif", "png", "jpg", "jpeg", "bmp", "webp"].contains(&extension.as_str()) {
            let Asset::Image(image) = self.decode(FileKind::Image, found)? else { return Ok(Asset::Missing) };
            let help =
                "name it with `image`, and give its layout in a section: `[sheet.hero]`, `frame = 16, 16`";
            let sheet = self.library.shelf.brought_by(&image).map(|sheet| (**sheet).clone());
            let sheet =
                sheet.ok_or_else(|| AssetError::new("this is a picture, and a sheet is a layout", help))?;
            return Ok(Asset::Sheet(Arc::new(Sheet { image: Some(image), ..sheet })));
        }
        if found.bytes.len() > TEXT_LIMIT {
            return Err(AssetError::new(
                "this atlas is over the limit of 16 MiB",
                "split it into smaller ones",
            ));
        }
        let atlas = Atlas::parse(&found.bytes)?;
        let namesake = format!("{}.png", stem.rsplit('/').next().unwrap_or_default());
        let image = self.packed_image(&atlas, &namesake, &found.path)?;
        // Finding a frame that is off the picture costs nothing; `cut` is then called only for its error message.
        if let Some(packed) = image.as_ref().map(|image| &image.frames()[0].bitmap)
            && let Some(stray) = atlas.frames.iter().position(|frame| !packed.holds(frame.area))
        {
            atlas.cut(packed, stray)?;
        }
        Ok(Asset::Sheet(Arc::new(Sheet::of_atlas(name, atlas, image))))
    }

    /// Exports are often renamed in pairs, or name the picture by where it was on the artist's machine.
    /// If there is none, the actor's `image` must stand in.
    fn packed_image(
        &mut self,
        atlas: &Atlas,
        namesake: &str,
        from: &str,
    ) -> Result<Option<Arc<Image>>, AssetError> {
        let named = atlas.image.as_deref();
        let base = named.and_then(|path| path.rsplit('/').next());
        for written in named.into_iter().chain(base).chain([namesake]) {
            let Ok(found) = self.reader.find(written, from, crate::scene::library::FILE_LIMIT) else {
                continue;
            };
            let decoded = self.decode(FileKind::Image, &found);
            let bad = |bad: AssetError| {
                AssetError::new(format!("in its image `{written}`, {}", bad.message), bad.help)
            };
            if let Asset::Image(image) = decoded.map_err(bad)? {
                return Ok(Some(image));
            }
        }
        Ok(None)
    }
}
