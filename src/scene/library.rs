//! The images and fonts that a scene uses: finding them, decoding each once, and holding them by name.

use std::collections::HashMap;
use std::sync::Arc;

use super::sheets::{Layout, Series, Sheet, Shelf};
use super::tables::{LoadedTable, TablesRead};
use crate::assets::{AssetError, Font, Image, PIXEL_LIMIT, Sound, TableOptions, foreign_art};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::math::mix;
use crate::script::{FileKind, Linker, ListedLevel, Value};
use crate::source::{Found, Name, NameMap, Reader, Sources, Span};

/// The most bytes in a file that is not text.
pub const FILE_LIMIT: usize = 512 << 20;

/// The bytes of pixels that a [`Survey`] decodes.
const SURVEYED_BYTES: usize = PIXEL_LIMIT / 16;

/// A decoded file. Cloning shares it.
#[derive(Clone)]
pub enum Asset {
    Image(Arc<Image>),
    Font(Arc<Font>),
    Sound(Sound),
    Sheet(Arc<Sheet>),
    /// The images for a path with `{animation}`.
    Series(Arc<Series>),
    Table(Arc<LoadedTable>),
    /// A file that could not be had. That has been reported.
    Missing,
}

/// The assets of a scene, by the text that its values hold.
#[derive(Clone, Default)]
pub struct Library {
    assets: NameMap<Entry>,
    /// The contents of each file, so that each counts once toward the limit.
    counted: NameMap<()>,
    pixel_bytes: usize,
    pub shelf: Shelf,
}

#[derive(Clone)]
pub(super) struct Entry {
    pub asset: Asset,
    path: Arc<str>,
}

fn key(kind: FileKind, text: &str) -> Name {
    Name(mix(kind as u64, Name::exact(text).0))
}

impl Library {
    /// Every sheet that it holds, in no order.
    pub(super) fn sheets(&self) -> impl Iterator<Item = &Arc<Sheet>> {
        self.assets.values().filter_map(|entry| match &entry.asset {
            Asset::Sheet(sheet) => Some(sheet),
            Asset::Image(image) => self.shelf.brought_by(image),
            _ => None,
        })
    }

    /// The address and the memory of each decoded file, in no order and perhaps more than once.
    pub fn footprints(&self) -> impl Iterator<Item = (usize, usize)> {
        // An image is held as its file has it, and again as it is drawn.
        let image = |image: &Arc<Image>| (Arc::as_ptr(image).addr(), 2 * image.bytes());
        let file = |bytes: &Arc<[u8]>| (bytes.as_ptr().addr(), bytes.len());
        self.assets.values().flat_map(move |entry| match &entry.asset {
            Asset::Image(only) => vec![image(only)],
            Asset::Sheet(sheet) => sheet.image.iter().chain(&sheet.further_pages).map(image).collect(),
            Asset::Series(series) => series.files.iter().map(|(_, each)| image(each)).collect(),
            Asset::Font(font) => font.footprints(),
            Asset::Sound(sound) => vec![file(sound.bytes())],
            Asset::Table(table) => vec![(Arc::as_ptr(table).addr(), 48 * table.value.weight())],
            Asset::Missing => Vec::new(),
        })
    }

    /// Whether it holds anything that an actor could show as its picture.
    pub fn has_pictures(&self) -> bool {
        self.assets
            .values()
            .any(|entry| matches!(entry.asset, Asset::Image(_) | Asset::Sheet(_) | Asset::Series(_)))
    }

    /// An empty library for a scene whose maps have used this much of the limit on pixels.
    pub fn after(pixel_bytes: usize) -> Self {
        Self { pixel_bytes, ..Self::default() }
    }

    pub(super) fn put(&mut self, kind: FileKind, text: &str, asset: Asset) {
        self.assets.insert(key(kind, text), Entry { asset, path: text.into() });
    }

    /// Nothing if the file has not been asked for yet.
    pub fn get(&self, kind: FileKind, text: &str) -> Option<&Asset> {
        self.assets.get(&key(kind, text)).map(|entry| &entry.asset)
    }
}

impl std::fmt::Debug for Library {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "Library of {}", self.assets.len())
    }
}

/// Decoded files by their contents, so that a reload decodes only what changed.
#[derive(Clone, Default)]
pub struct AssetCache {
    current: HashMap<(FileKind, u64), Asset>,
    earlier: HashMap<(FileKind, u64), Asset>,
    pub survey: Option<Survey>,
}

/// A first try at a load, which finds out whether its images fit the limit before it decodes many of them.
///
/// Decoding up to the limit takes seconds and a gibibyte. So past a small part of it, a survey only reads each image's
/// size and takes the image as missing. If the sizes then fit, the scene is loaded again in earnest. Most scenes never
/// come that far, and their survey is their load.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Survey {
    #[default]
    DecodedAll,
    LeftSomeOut,
    OverTheLimit,
}

impl AssetCache {
    pub(super) fn get(&self, id: (FileKind, u64)) -> Option<&Asset> {
        self.current.get(&id).or_else(|| self.earlier.get(&id))
    }

    pub(super) fn put(&mut self, id: (FileKind, u64), asset: Asset) {
        self.current.insert(id, asset);
    }

    /// A cache for one load, which knows all that this one does and notes what the load uses.
    pub fn lend(&self) -> Self {
        let known = self.current.iter().chain(&self.earlier);
        Self {
            current: HashMap::new(),
            earlier: known.map(|(id, asset)| (*id, asset.clone())).collect(),
            survey: None,
        }
    }

    /// Takes back what [`Self::lend`] gave. It keeps the files of the last good load and of one more load: the
    /// good one before it, or a failed one since.
    pub fn take_back(&mut self, lent: Self, is_good: bool) {
        self.earlier =
            if is_good { std::mem::replace(&mut self.current, lent.current) } else { lent.current };
    }
}

/// Fills a library.
pub struct LibraryBuilder<'a, 'f> {
    pub reader: &'a mut Reader<'f>,
    pub sources: &'a Sources,
    pub cache: &'a mut AssetCache,
    pub library: Library,
    pub tables: TablesRead,
    /// What each written name has led to from each file, so that it is looked up once.
    linked: NameMap<Arc<str>>,
    /// The files whose warnings have been given, at the first line that names each.
    warned_of: NameMap<()>,
    /// How many images a [`Survey`] has left out.
    left_out: usize,
}

impl<'a, 'f> LibraryBuilder<'a, 'f> {
    pub fn new(
        reader: &'a mut Reader<'f>,
        sources: &'a Sources,
        cache: &'a mut AssetCache,
        library: Library,
    ) -> Self {
        Self {
            reader,
            sources,
            cache,
            library,
            tables: TablesRead::default(),
            linked: NameMap::default(),
            warned_of: NameMap::default(),
            left_out: 0,
        }
    }

    pub(super) fn fetch(
        &mut self,
        kind: FileKind,
        written: &str,
        span: Span,
        problems: &mut Diagnostics,
    ) -> Entry {
        if let Some(asset) = self.compound(kind, written, span, problems) {
            return Entry { asset, path: written.into() };
        }
        if kind == FileKind::Font
            && let Some(asset) = self.font_list(written, span, problems)
        {
            return Entry { asset, path: written.into() };
        }
        let found = match self.reader.find(written, self.sources.path(span.file), FILE_LIMIT) {
            Ok(found) => found,
            Err(why) => {
                problems.push(Diagnostic::unreadable(span, written, &why));
                return Entry { asset: Asset::Missing, path: written.into() };
            }
        };
        if found.miscased {
            problems.push(Diagnostic::miscased(span, written, &found));
        }
        let words = |bad: &AssetError| {
            let line = bad.line.map(|line| format!(", line {line}")).unwrap_or_default();
            format!("`{written}`{line}: {}", bad.message)
        };
        let asset = self.decode(kind, &found).unwrap_or_else(|bad| {
            problems.push(Diagnostic::error(span, words(&bad)).help(bad.help));
            Asset::Missing
        });
        if self.warned_of.insert(Name::exact(&found.path), ()).is_none() {
            for warning in asset.warnings() {
                problems.push(Diagnostic::warning(span, words(&warning)).help(warning.help));
            }
        }
        Entry { asset, path: found.path }
    }

    /// Whether a [`Survey`] leaves this image out. It then counts toward the limit all the same.
    fn only_measures(&mut self, found: &Found, is_new: bool, bytes_left: usize) -> bool {
        let id = (FileKind::Image, found.fingerprint);
        let is_decoded = self.cache.current.contains_key(&id) || self.cache.earlier.contains_key(&id);
        let Some(survey) = self.cache.survey.as_mut().filter(|_| !is_decoded) else { return false };
        let Some(bytes) = Image::measure(&found.bytes) else { return false };
        if bytes > bytes_left {
            // Decoding refuses it at once, and says why.
            *survey = Survey::OverTheLimit;
            return false;
        }
        if self.library.pixel_bytes + bytes <= SURVEYED_BYTES {
            return false;
        }
        self.library.pixel_bytes += if is_new { bytes } else { 0 };
        self.left_out += 1;
        if *survey == Survey::DecodedAll {
            *survey = Survey::LeftSomeOut;
        }
        true
    }

    pub(super) fn decode(&mut self, kind: FileKind, found: &Found) -> Result<Asset, AssetError> {
        let id = (kind, found.fingerprint);
        let is_new = self.library.counted.insert(Name(mix(kind as u64, found.fingerprint)), ()).is_none();
        let bytes_left = PIXEL_LIMIT.saturating_sub(if is_new { self.library.pixel_bytes } else { 0 });
        if kind == FileKind::Image && self.only_measures(found, is_new, bytes_left) {
            return Ok(Asset::Missing);
        }
        let known = self.cache.get(id);
        let asset = match (known.filter(|known| known.bytes() <= bytes_left), kind) {
            // An atlas is quickly read, and depends on its image as well.
            (_, FileKind::Sheet) => {
                let left_out = self.left_out;
                let sheet = self.sheet_file(found);
                return if self.left_out == left_out { sheet } else { Ok(Asset::Missing) };
            }
            // So is a bitmap font.
            (_, FileKind::Font) if Font::is_bitmap(&found.bytes) => {
                let left_out = self.left_out;
                let font = self.bitmap_font(found).map(|font| Asset::Font(Arc::new(font)));
                return if self.left_out == left_out { font } else { Ok(Asset::Missing) };
            }
            (Some(known), _) => known.clone(),
            // Its value depends on how it is read, so only `load_table` makes one.
            (None, FileKind::Table) => return Ok(Asset::Missing),
            (None, FileKind::Image) => {
                let image = Image::decode(&found.bytes, bytes_left);
                Asset::Image(Arc::new(
                    image.map_err(|bad| foreign_art(&found.path, &found.bytes).unwrap_or(bad))?,
                ))
            }
            (None, FileKind::Sound) => Asset::Sound(Sound::decode(&found.bytes)?),
            (None, FileKind::Font) => Asset::Font(Arc::new(Font::parse(&found.bytes)?)),
        };
        self.library.pixel_bytes += if is_new { asset.bytes() } else { 0 };
        self.cache.current.insert(id, asset.clone());
        if let Asset::Image(image) = &asset {
            self.library.shelf.admit(&found.path, image);
        }
        Ok(asset)
    }
}

impl Asset {
    /// What its file asks for and does not get.
    fn warnings(&self) -> Vec<AssetError> {
        match self {
            Self::Image(image) => image.warnings().to_vec(),
            Self::Font(font) => font.warning().into_iter().collect(),
            Self::Sheet(sheet) => match &sheet.layout {
                Layout::Atlas(atlas) => atlas.warnings.clone(),
                _ => sheet.image.iter().flat_map(|image| image.warnings()).cloned().collect(),
            },
            Self::Sound(_) | Self::Series(_) | Self::Table(_) | Self::Missing => Vec::new(),
        }
    }

    /// What counts toward the limit on pixels.
    fn bytes(&self) -> usize {
        if let Self::Image(image) = self { image.bytes() } else { 0 }
    }
}

impl Linker for LibraryBuilder<'_, '_> {
    fn link(&mut self, kind: FileKind, written: &str, span: Span, problems: &mut Diagnostics) -> Arc<str> {
        let asked = key(kind, written).child(Name(u64::from(span.file.0)));
        if let Some(text) = self.linked.get(&asked) {
            return text.clone();
        }
        let entry = self.fetch(kind, written, span, problems);
        // The same words in files of two folders may mean two different files.
        let is_taken =
            self.library.assets.get(&key(kind, written)).is_some_and(|other| other.path != entry.path);
        let text: Arc<str> = if is_taken { format!("/{}", entry.path).into() } else { written.into() };
        self.library.assets.insert(key(kind, &text), entry);
        self.linked.insert(asked, text.clone());
        text
    }

    fn table(
        &mut self,
        written: &str,
        options: &TableOptions,
        span: Span,
        problems: &mut Diagnostics,
    ) -> Option<(Value, u64)> {
        self.load_table(written, options, span, problems)
    }

    fn levels(&mut self, folder: Option<&str>, span: Span, problems: &mut Diagnostics) -> Vec<ListedLevel> {
        self.list_levels(folder, span, problems)
    }
}
