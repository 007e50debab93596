//! Documents to a checked, immutable scene.

mod analysis;
mod checks;
mod definition;
mod fonts;
mod globals;
mod interface;
mod keys;
mod levels;
mod library;
mod limits;
pub mod lints;
mod maps;
mod model;
mod names;
pub mod outline;
mod panels;
mod rhai;
mod sections;
mod settings;
pub mod shapes;
pub mod sheets;
mod tables;
mod talks;
mod translation;
mod travellers;

pub use analysis::{Analysis, Catalog, read_outline};
pub use interface::InterfaceUse;
pub use keys::{
    Flip, GradientStyle, KEYS, Key, KeyGroup, Mark, Persistence, Shape, Sort, TrailStyle, TransitionStyle,
    Valign, WidgetKind,
};
pub use library::{Asset, AssetCache, FILE_LIMIT, Library, LibraryBuilder, Survey};
pub use limits::{MOST_ACTORS, MOST_STAGE_SIDE, MOST_VALUES, steps_at_first, too_many_actors};
pub use maps::{Blocking, Level, Maps, Override as MapOverride, Palette, Placement, TileCode, TileInfo};
pub use model::{Binding, BindingId, DefId, Definition, Handler, STAGE, Scene, Target};
pub use names::list_words;
pub use outline::GlobalKind;
pub use sheets::{Clip, Costume, End, Facing, Pick, Pose, Run, Wardrobe};
pub use translation::{Part, Strings, language_tag};
#[cfg(feature = "desktop")]
pub use translation::{Sheet, SheetRow, is_language, reaching_translate};
pub use travellers::{TravellerSection, TravellerSections};
