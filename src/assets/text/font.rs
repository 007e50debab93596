//! Fonts: the files that a `font` lists, and the typefaces that a text is set from.

use std::fmt;
use std::sync::{Arc, LazyLock, OnceLock};

use skrifa::font::Blob;
use skrifa::raw::CollectionRef;
use smallvec::SmallVec;

use super::bitmap_font::BitmapFont;
use super::bmfont;
use super::face::{self, Face};
use crate::assets::{AssetError, Image};
use crate::source::fold;

/// The most faces of a collection that can be chosen.
const FACE_LIMIT: u32 = 256;

static BUILTIN: LazyLock<Arc<Face>> = LazyLock::new(|| {
    Arc::new(Face::parse(Blob::from(ttf_noto_sans::REGULAR), 0).expect("the built-in font is sound"))
});

/// Font files in the order that they are tried. What they all lack is drawn from the built-in fonts. Cheap to clone.
#[derive(Clone, Default)]
pub struct Font {
    files: Vec<FontFile>,
}

#[derive(Clone)]
enum FontFile {
    /// With the face that is chosen.
    Outlines(Arc<Collection>, Arc<Face>),
    Bitmap(Arc<BitmapFont>),
}

/// A TrueType or OpenType file. Its faces are read when they are first asked for.
struct Collection {
    bytes: Arc<[u8]>,
    faces: Vec<OnceLock<Result<Arc<Face>, AssetError>>>,
    /// The names of each face.
    names: OnceLock<Vec<Vec<String>>>,
}

impl Collection {
    fn face(&self, index: usize) -> Result<Arc<Face>, AssetError> {
        let read = || {
            let bytes: Arc<dyn AsRef<[u8]> + Send + Sync> = Arc::new(self.bytes.clone());
            Face::parse(Blob::from(bytes), index as u32).map(Arc::new)
        };
        self.faces[index].get_or_init(read).clone()
    }

    fn names(&self) -> &[Vec<String>] {
        self.names
            .get_or_init(|| (0..self.faces.len() as u32).map(|at| face::names(&self.bytes, at)).collect())
    }

    /// The face that has this number or name.
    fn find(&self, wanted: &str) -> Option<usize> {
        let wanted = fold(wanted.trim());
        match wanted.parse() {
            Ok(index) => (index < self.faces.len()).then_some(index),
            Err(_) => self.names().iter().position(|names| names.iter().any(|name| fold(name) == wanted)),
        }
    }
}

impl Font {
    /// The most files that one `font` may list.
    pub const MOST_FILES: usize = 16;

    /// Noto Sans, and Unifont for Chinese and whatever else Noto Sans lacks.
    pub fn builtin() -> Self {
        Self::default()
    }

    /// Reads a TrueType or OpenType font, or a collection of them.
    pub fn parse(bytes: &[u8]) -> Result<Self, AssetError> {
        let refuse = |message: &str| Err(AssetError::new(message, "use a .ttf, .otf, .ttc or .fnt file"));
        match bytes.first_chunk() {
            Some(b"\0\x01\0\0" | b"OTTO" | b"true" | b"ttcf") => {}
            Some(b"wOFF" | b"wOF2") => return refuse("this is a web font (WOFF), which cannot be read"),
            Some(b"PK\x03\x04") => {
                return Err(AssetError::new("this is a zip archive, not a font", "unpack the font from it"));
            }
            Some(b"STAR" | b"\x01fcp") => {
                return refuse("this is a bitmap font of a kind (BDF or PCF) that cannot be read");
            }
            Some(b"%!PS" | [0x80, 1, ..]) => return refuse("this is a Type 1 font, which cannot be read"),
            _ => return refuse("this file is not a font that can be read"),
        }
        let count = CollectionRef::new(bytes).map_or(1, |faces| faces.len().clamp(1, FACE_LIMIT));
        let faces = (0..count).map(|_| OnceLock::new()).collect();
        let collection = Arc::new(Collection { bytes: bytes.into(), faces, names: OnceLock::new() });
        let first = collection.face(0)?;
        Ok(Self { files: vec![FontFile::Outlines(collection, first)] })
    }

    /// Whether a file is for [`Self::parse_bitmap`].
    pub fn is_bitmap(bytes: &[u8]) -> bool {
        bmfont::is_bmfont(bytes)
    }

    /// Reads a BMFont file. `page` gives each picture that it names.
    pub fn parse_bitmap(
        bytes: &[u8],
        page: &mut dyn FnMut(&str) -> Result<Arc<Image>, AssetError>,
    ) -> Result<Self, AssetError> {
        let font = BitmapFont::new(bmfont::read(bytes)?, page)?;
        Ok(Self { files: vec![FontFile::Bitmap(Arc::new(font))] })
    }

    /// The fonts as one, in which each stands in for what those before it lack.
    pub fn chain(fonts: &[Arc<Self>]) -> Self {
        Self { files: fonts.iter().flat_map(|font| font.files.clone()).take(Self::MOST_FILES).collect() }
    }

    /// The same font with a face chosen, by number or by name, from each file that has it.
    pub fn with_face(&self, wanted: &str) -> Result<Self, AssetError> {
        let (mut font, mut is_found) = (self.clone(), false);
        for file in &mut font.files {
            if let FontFile::Outlines(collection, face) = file
                && let Some(index) = collection.find(wanted)
            {
                (*face, is_found) = (collection.face(index)?, true);
            }
        }
        if is_found {
            return Ok(font);
        }
        let help = match self.collections().find(|collection| collection.faces.len() > 1) {
            Some(collection) => {
                let named = |(index, names): (usize, &Vec<String>)| match names.first() {
                    Some(name) => format!("{index} ({name})"),
                    None => index.to_string(),
                };
                let faces: Vec<_> = collection.names().iter().enumerate().take(12).map(named).collect();
                format!("its faces are {}", faces.join(", "))
            }
            None => "only a .ttc file has several faces".to_owned(),
        };
        Err(AssetError::new(format!("the font has no face `{wanted}`"), help))
    }

    fn collections(&self) -> impl Iterator<Item = &Collection> {
        self.files.iter().filter_map(|file| match file {
            FontFile::Outlines(collection, _) => Some(&**collection),
            FontFile::Bitmap(_) => None,
        })
    }

    /// The size that it was drawn at, if it is a bitmap font.
    pub fn natural_size(&self) -> Option<f64> {
        if let FontFile::Bitmap(font) = self.files.first()? { Some(font.size) } else { None }
    }

    /// What the file asks for and does not get.
    pub fn warning(&self) -> Option<AssetError> {
        matches!(self.files.first()?, FontFile::Outlines(_, face) if face.has_colours).then(|| {
            AssetError::new(
                "this is a colour font, and only its plain outlines are drawn",
                "the built-in font stands in for letters that have none; use images for coloured signs",
            )
        })
    }

    /// The address and the memory of each of the author's files.
    pub fn footprints(&self) -> Vec<(usize, usize)> {
        let of_file = |file: &FontFile| match file {
            FontFile::Outlines(collection, _) => {
                vec![(collection.bytes.as_ptr().addr(), collection.bytes.len())]
            }
            FontFile::Bitmap(font) => {
                font.pages.iter().map(|page| (Arc::as_ptr(page).addr(), 2 * page.bytes())).collect()
            }
        };
        self.files.iter().flat_map(of_file).collect()
    }

    /// Its typefaces at a weight, in the order that they are tried. The last is the built-in one.
    pub(super) fn typefaces(&self, weight: f32) -> Typefaces {
        let own = self.files.iter().map(|file| match file {
            FontFile::Outlines(_, face) => Typeface::Outlines(face.at_weight(weight)),
            FontFile::Bitmap(font) => Typeface::Bitmap(font.clone()),
        });
        own.chain([Typeface::Outlines(BUILTIN.clone())]).collect()
    }
}

impl fmt::Debug for Font {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Font of {} files", self.files.len())
    }
}

/// One source of letters.
#[derive(Clone)]
pub(super) enum Typeface {
    Outlines(Arc<Face>),
    Bitmap(Arc<BitmapFont>),
}

pub(super) type Typefaces = SmallVec<[Typeface; 2]>;

impl Typeface {
    pub fn id(&self) -> u64 {
        match self {
            Self::Outlines(face) => face.id,
            Self::Bitmap(font) => font.id,
        }
    }

    pub fn has(&self, letter: char) -> bool {
        match self {
            Self::Outlines(face) => face.has(letter),
            Self::Bitmap(font) => font.has(letter),
        }
    }

    /// How far a line reaches above its baseline, and its whole height, in ems.
    pub fn line(&self) -> (f64, f64) {
        match self {
            Self::Outlines(face) => face.line(),
            Self::Bitmap(font) => font.line(),
        }
    }
}

/// What draws a letter, or a part of one. A `face` is a place among a text's typefaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Glyph {
    /// The `id` of a bitmap font's glyph is its character.
    Own { face: u8, id: u32 },
    /// A character of Unifont, whose glyphs are bitmaps 16 texels high.
    Unifont(char),
}
