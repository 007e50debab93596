//! Names the format of a file that was given as art and could not be read, where that is plain to see.

use std::collections::HashMap;

use serde::de::IgnoredAny;

use super::AssetError;

const AS_FRAMES: &str = "export its animations as frames in a PNG, with a JSON or Starling XML atlas";
const REPACK: &str = "pack the frames again as JSON (hash or array) or Starling XML";

/// `None` for a file of no known kind.
pub fn foreign_art(path: &str, bytes: &[u8]) -> Option<AssetError> {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(4096)]);
    let text = start.trim_start_matches('\u{feff}').trim_start();
    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let keys: HashMap<String, IgnoredAny> = serde_json::from_slice(json).unwrap_or_default();
    let has = |key: &str| keys.contains_key(key);
    let has_tag = |tag: &str| text.starts_with('<') && text.contains(tag);
    let has_line = |start: &str| text.lines().any(|line| line.trim_start().starts_with(start));
    let path = path.to_ascii_lowercase();
    let (what, help) = if has("armature") || has_tag("<dragonBones") || text.starts_with("DBDT") {
        ("a DragonBones skeleton", AS_FRAMES)
    } else if has("SubTexture") {
        ("a DragonBones atlas", AS_FRAMES)
    } else if has("skeleton")
        || has("bones")
        || [".skel", ".skel.bytes", ".spine"].iter().any(|end| path.ends_with(end))
    {
        ("a Spine skeleton", AS_FRAMES)
    } else if has("scon_version") || has_tag("<spriter_data") {
        ("a Spriter project", AS_FRAMES)
    } else if has_line("xy:") || has_line("bounds:") || has_line("filter:") {
        ("a libGDX or Spine atlas", REPACK)
    } else if has_tag("<plist") {
        ("a Cocos2d or SpriteKit atlas (plist)", REPACK)
    } else if has("images") && has("frames") {
        ("a CreateJS sprite sheet", REPACK)
    } else if has_tag("<TextureAtlas") && has_tag("<sprite ") {
        ("TexturePacker's generic XML", REPACK)
    } else if has_tag("<data version") && path.ends_with(".tps") {
        ("a TexturePacker project", REPACK)
    } else if text.starts_with("PCT:") {
        ("a Phaser compact texture atlas", REPACK)
    } else if has_line(":texture=") {
        ("a Unity sprite sheet", REPACK)
    } else if text.starts_with("[gd_resource") {
        ("a Godot resource", REPACK)
    } else if has("anims") {
        (
            "a list of Phaser animations",
            "name the atlas itself, and declare clips in a `[sheet.NAME]` that is `from` it",
        )
    } else if has("tilewidth") || has_tag("<tileset") {
        ("a Tiled map or tileset", "name a map with `map`")
    } else {
        return None;
    };
    Some(AssetError::new(format!("this is {what}, which cannot be used as an image or a sheet"), help))
}
