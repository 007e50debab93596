//! Real LDtk projects, against their tiles stacked in the plainest way.

use std::path::Path;

use paperstage::{Game, MemoryFiles, Registry};
use serde_json::Value;

use crate::folders::contents;

fn json(path: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

/// The level over black, as red, green and blue.
fn stacked(level: &Value, folder: &Path, (width, height): (i64, i64)) -> Vec<[f64; 3]> {
    let mut picture = vec![[0.0; 3]; (width * height) as usize];
    for layer in level["layerInstances"].as_array().unwrap().iter().rev() {
        let Some(path) = layer["__tilesetRelPath"].as_str() else { continue };
        let (atlas, side) =
            (image::open(folder.join(path)).unwrap().to_rgba8(), layer["__gridSize"].as_i64().unwrap());
        let offset = |axis: &str| layer[format!("__pxTotalOffset{axis}")].as_i64().unwrap();
        for tile in ["gridTiles", "autoLayerTiles"].iter().flat_map(|list| layer[list].as_array().unwrap()) {
            let (at, flips) =
                (|key: &str, axis: usize| tile[key][axis].as_i64().unwrap(), tile["f"].as_i64().unwrap());
            let opacity = layer["__opacity"].as_f64().unwrap() * tile["a"].as_f64().unwrap();
            for (x, y) in (0..side * side).map(|at| (at % side, at / side)) {
                let from_x = at("src", 0) + if flips & 1 == 0 { x } else { side - 1 - x };
                let from_y = at("src", 1) + if flips & 2 == 0 { y } else { side - 1 - y };
                let (color, x, y) = (
                    atlas.get_pixel(from_x as u32, from_y as u32),
                    at("px", 0) + offset("X") + x,
                    at("px", 1) + offset("Y") + y,
                );
                if (0..width).contains(&x) && (0..height).contains(&y) {
                    let share = opacity * f64::from(color[3]) / 255.0;
                    for (under, over) in picture[(y * width + x) as usize].iter_mut().zip(color.0) {
                        *under += (f64::from(over) - *under) * share;
                    }
                }
            }
        }
    }
    picture
}

#[test]
#[ignore = "needs ../shared/samples"]
fn shared_every_ldtk_level_equals_its_tiles_stacked() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/samples/ldtk");
    let files = contents(&folder).fold(MemoryFiles::new(), |files, (path, bytes)| files.with(&path, bytes));
    let mut levels = 0;
    for project in ["SeparateLevelFiles", "Typical_2D_platformer_example", "Typical_TopDown_example"] {
        for level in json(&folder.join(format!("{project}.ldtk")))["levels"].as_array().unwrap() {
            let level =
                level["externalRelPath"].as_str().map_or(level.clone(), |path| json(&folder.join(path)));
            let (name, width, height) = (&level["identifier"], &level["pxWid"], &level["pxHei"]);
            let scene = format!(
                "[stage]\nsize = {width}, {height}\n[level]\nmap = {project}.ldtk\nmap_level = {name}"
            );
            let mut game =
                Game::load(files.clone().with("main.txt", scene), "main.txt", Registry::new()).unwrap();
            let wanted = stacked(&level, &folder, (width.as_i64().unwrap(), height.as_i64().unwrap()));
            let differs = |(drawn, wanted): &(&u32, &[f64; 3])| {
                let [_, drawn @ ..] = drawn.to_be_bytes();
                drawn.iter().zip(*wanted).any(|(&drawn, wanted)| (f64::from(drawn) - wanted).abs() > 2.0)
            };
            assert_eq!(
                game.draw().pixels().iter().zip(&wanted).filter(differs).count(),
                0,
                "{project} {name}"
            );
            levels += 1;
        }
    }
    assert_eq!(levels, 10);
}
