//! Reads Starling (Sparrow) XML.

use std::collections::HashMap;

use roxmltree::{Document, Error, Node};

use super::{Atlas, AtlasFrame, EXPORT, Lines, Page, Piece, cut_short, names, scale_warning};
use crate::assets::{Area, AssetError};
use crate::math::Vec2;

pub(super) fn parse(text: &str) -> Result<Piece, AssetError> {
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
    let mut frames = frames.collect::<Result<Vec<_>, _>>()?;
    share_pivots(&mut frames);
    let mut warnings =
        Vec::from_iter(scale_warning(root.attribute("scale").and_then(|text| text.parse().ok())));
    if root.children().any(|node| is_set(node, "flipX") || is_set(node, "flipY")) {
        let message = "this atlas has frames with `flipX` or `flipY`, which are drawn unflipped";
        warnings.push(AssetError::new(message, "flip the art itself, or give the actor a `flip`"));
    }
    let side = |name: &str| root.attribute(name)?.parse::<u32>().ok();
    let page = Page {
        image: root.attribute("imagePath").map(str::to_owned),
        size: side("width").zip(side("height")),
    };
    Ok(Piece { atlas: Atlas { frames, warnings, ..Atlas::default() }, pages: vec![page], ..Piece::default() })
}

fn is_set(node: Node<'_, '_>, key: &str) -> bool {
    node.attribute(key).is_some_and(|text| text.eq_ignore_ascii_case("true") || text == "1")
}

/// Adobe Animate gives a pivot only to the first frame of an animation, and Starling hands it on to the rest.
fn share_pivots(frames: &mut [AtlasFrame]) {
    let mut pivots = HashMap::new();
    for frame in frames {
        let Some((stem, _)) = names::numbered(&frame.name) else { continue };
        match frame.pivot_pixels() {
            Some(pixels) => _ = pivots.insert(stem.to_owned(), pixels),
            None => frame.pivot = pivots.get(stem).map(|&pixels| fraction(pixels, frame.size)),
        }
    }
}

fn fraction(pixels: Vec2, (width, height): (u32, u32)) -> Vec2 {
    Vec2::new(pixels.x / f64::from(width.max(1)), pixels.y / f64::from(height.max(1)))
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
    let rotated = is_set(node, "rotated");

    let size = match optional("frameWidth")?.zip(optional("frameHeight")?) {
        Some((width, height)) if width >= 1.0 && height >= 1.0 => {
            (width.round() as u32, height.round() as u32)
        }
        _ if rotated => (area.height, area.width),
        _ => (area.width, area.height),
    };
    // The file says where the untrimmed frame is from the pixels, which is the other way about.
    let trimmed = |key: &str| optional(key).map(|place| -place.unwrap_or(0.0).round() as i32);
    let pivot = match (optional("pivotX")?, optional("pivotY")?) {
        (None, None) => None,
        (x, y) => Some(Vec2::new(x.unwrap_or(0.0), y.unwrap_or(0.0))),
    };
    Ok(AtlasFrame {
        rotated,
        size,
        offset: (trimmed("frameX")?, trimmed("frameY")?),
        pivot: pivot.map(|pixels| fraction(pixels, size)),
        ..AtlasFrame::whole(name, area)
    })
}
