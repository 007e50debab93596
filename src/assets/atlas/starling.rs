//! Reads Starling (Sparrow) XML.

use roxmltree::{Document, Error, Node};

use super::{Atlas, AtlasFrame, EXPORT, Lines, cut_short};
use crate::assets::{Area, AssetError};
use crate::math::Vec2;

pub(super) fn parse(text: &str) -> Result<Atlas, AssetError> {
    let document = Document::parse(text).map_err(|error| match error {
        Error::UnexpectedEndOfStream | Error::NoRootNode | Error::UnclosedRootNode => cut_short(),
        Error::DtdDetected => AssetError::new("this XML file is not a Starling atlas", EXPORT),
        _ if !text.trim_end().ends_with('>') => cut_short(),
        _ => {
            let reason = error.to_string().replace(&format!(" at {}", error.pos()), "");
            AssetError::new(format!("this atlas cannot be read: {reason}"), EXPORT).at_line(error.pos().row)
        }
    })?;
    let (root, mut lines) = (document.root_element(), Lines::of(text));
    if !root.has_tag_name("TextureAtlas") {
        let error = AssetError::new("this XML file has no `<TextureAtlas>`, so it is not an atlas", EXPORT);
        return Err(error.at_line(lines.at(root.range().start)));
    }
    let frames = root.children().filter(|node| node.has_tag_name("SubTexture")).map(|node| {
        let line = lines.at(node.range().start);
        frame(node).map(|frame| AtlasFrame { line: Some(line), ..frame }).map_err(|error| error.at_line(line))
    });
    let image = root.attribute("imagePath").map(str::to_owned);
    Ok(Atlas { image, frames: frames.collect::<Result<_, _>>()?, ..Atlas::default() })
}

fn frame(node: Node<'_, '_>) -> Result<AtlasFrame, AssetError> {
    let lacks = |key: &str| AssetError::new(format!("this `<SubTexture>` has no `{key}`"), EXPORT);
    let optional = |key: &str| {
        let Some(text) = node.attribute(key) else { return Ok(None) };
        let number = text.trim().parse::<f64>().ok().filter(|number| number.is_finite());
        number
            .map(Some)
            .ok_or_else(|| AssetError::new(format!("`{key}` is `{text}`, which is not a number"), EXPORT))
    };
    let pixels = |key: &str| optional(key)?.map(f64::round).ok_or_else(|| lacks(key));
    let name = node.attribute("name").ok_or_else(|| lacks("name"))?;
    let area = Area::new(
        pixels("x")? as i32,
        pixels("y")? as i32,
        pixels("width")? as u32,
        pixels("height")? as u32,
    );
    let rotated =
        node.attribute("rotated").is_some_and(|text| text.eq_ignore_ascii_case("true") || text == "1");

    let size = match optional("frameWidth")?.zip(optional("frameHeight")?) {
        Some((width, height)) if width >= 1.0 && height >= 1.0 => {
            (width.round() as u32, height.round() as u32)
        }
        _ if rotated => (area.height, area.width),
        _ => (area.width, area.height),
    };
    // The file says where the untrimmed frame is from the pixels, which is the other way about.
    let trimmed = |key: &str| optional(key).map(|place| -place.unwrap_or(0.0).round() as i32);
    let pivot = optional("pivotX")?.zip(optional("pivotY")?);
    Ok(AtlasFrame {
        rotated,
        size,
        offset: (trimmed("frameX")?, trimmed("frameY")?),
        pivot: pivot.map(|(x, y)| Vec2::new(x / f64::from(size.0.max(1)), y / f64::from(size.1.max(1)))),
        ..AtlasFrame::whole(name, area)
    })
}
