//! Small maps, and what must be read from them.

use std::io::Write;

use base64::Engine;

use super::grid::Layout;
use super::*;
use crate::assets::{Bitmap, PIXEL_LIMIT};
use crate::source::{MemoryFiles, Reader};

const SQUARE: &str = r#"orientation="orthogonal" tilewidth="8" tileheight="8""#;
const TILESET: &str =
    r#"<tileset firstgid="1" name="four" tilewidth="8" tileheight="8"><image source="four.png"/></tileset>"#;

/// Loads `maps/level`. Beside it is `four.png`: four tiles in a row, whose red is their number from 0.
fn load_with(text: &str, others: &[(&str, &str)]) -> Result<Map, AssetError> {
    let image = Bitmap::from_fn(32, 8, |x, _| Color::rgba(x as u8 / 8, 0, 0, 255)).to_png().unwrap();
    let files = MemoryFiles::new().with("maps/level", text).with("maps/four.png", image);
    let files = others.iter().fold(files, |files, (path, text)| files.with(path, *text));
    let mut reader = Reader::new(&files);
    Map::from_tiled(&reader.read("maps/level", usize::MAX).unwrap(), &mut reader, PIXEL_LIMIT)
}

fn tmx(grid: &str, body: &str) -> String {
    format!("<map {grid} width=\"2\" height=\"2\">\n{TILESET}\n{body}</map>")
}

fn load(grid: &str, body: &str) -> Map {
    load_with(&tmx(grid, body), &[]).unwrap()
}

fn csv(width: usize, height: usize, tiles: &str) -> String {
    format!(
        r#"<layer name="L" width="{width}" height="{height}"><data encoding="csv">{tiles}</data></layer>"#
    )
}

fn red(map: &Map, tile: usize) -> u8 {
    (map.tiles[tile].sprite.as_ref().unwrap().pixel(0, 0) >> 16) as u8
}

fn drawn(map: &Map, milliseconds: u64) -> Vec<u8> {
    map.tiles_in(&map.layers[0], map.bounds, milliseconds).map(|placed| red(map, placed.frame)).collect()
}

fn listed(properties: &Properties) -> String {
    properties.iter().map(|(name, value)| format!("{name}={value:?}")).collect::<Vec<_>>().join(" ")
}

fn grids() -> Vec<String> {
    let mut kinds = vec![r#""isometric""#.to_owned()];
    kinds.extend(["right-down", "left-up"].map(|order| format!(r#""orthogonal" renderorder="{order}""#)));
    for (x, y, order) in [(2, 0, "right-down"), (-3, 1, "left-up"), (1, -2, "right-up")] {
        kinds.push(format!(r#""oblique" skewx="{x}" skewy="{y}" renderorder="{order}""#));
    }
    for kind in ["staggered", "hexagonal"] {
        for (axis, index) in [("x", "odd"), ("x", "even"), ("y", "odd"), ("y", "even")] {
            kinds.push(format!(r#""{kind}" staggeraxis="{axis}" staggerindex="{index}" hexsidelength="2""#));
        }
    }
    kinds.iter().map(|kind| format!(r#"orientation={kind} tilewidth="6" tileheight="4""#)).collect()
}

#[test]
fn render_order_and_xml_tiles() {
    let layer = r#"<layer width="2" height="2"><data><tile gid="1"/><tile gid="2"/><tile/><tile gid="4"/></data></layer>"#;
    for (order, tiles) in
        [("right-down", [0, 1, 3]), ("left-down", [1, 0, 3]), ("right-up", [3, 0, 1]), ("left-up", [3, 1, 0])]
    {
        assert_eq!(drawn(&load(&format!(r#"{SQUARE} renderorder="{order}""#), layer), 0), tiles);
    }
}

#[test]
fn a_view_gives_exactly_the_tiles_that_overlap_it_in_every_grid() {
    let number = |at| crate::math::mix(at, 7) as u32 & (TileUse::FLAGS | 3);
    let tiles = (0..400).map(|at| number(at).to_string()).collect::<Vec<_>>().join(",");
    for grid in grids() {
        let map = load(&grid, &format!(r#"<group offsetx="-9" offsety="5">{}</group>"#, csv(20, 20, &tiles)));
        let layer = &map.layers[0];
        let all: Vec<_> = map.tiles_in(layer, Rect::around(Vec2::ZERO, Vec2::new(1e9, 1e9)), 0).collect();
        assert_eq!(all.len(), (0..400).filter(|&at| number(at) & 3 != 0).count());
        for step in 0..40 {
            let view = Rect::new(
                Vec2::new(f64::from(step * 37 % 130) - 50.3, f64::from(step * 11 % 70) - 5.1),
                Vec2::new(17.0, 9.0),
            );
            let overlapping =
                all.iter().filter(|tile| tile.place.bounds(map.tiles[tile.frame].rect()).touches(&view));
            assert!(map.tiles_in(layer, view, 0).eq(overlapping.copied()), "{grid} {view:?}");
        }
        for (cell, used) in layer.cells().iter() {
            assert_eq!(layer.cells().get(&map.grid, cell), Some(used));
        }
    }
}

#[test]
fn a_screen_of_a_huge_map_looks_at_a_screen_of_cells() {
    let map =
        Map::from_text(format!("{}\n", "#".repeat(1000)).repeat(1000).as_bytes(), Vec2::new(20.0, 20.0))
            .unwrap();
    let view = Rect::new(Vec2::new(9010.0, 9010.0), Vec2::new(800.0, 600.0));
    assert_eq!(map.layers[0].cells().near(&map.grid, view).count(), 41 * 31);
}

#[test]
fn points_in_a_cell_lead_back_to_it() {
    for grid in grids().iter().map(|grid| load(grid, "").grid) {
        if let Layout::Oblique { .. } = grid.layout {
            for (x, y, cell) in [(0.1, 0.1, Cell::new(0, 0)), (11.9, -0.1, Cell::new(1, -1))] {
                assert_eq!(grid.cell_at(grid.projection().point(Vec2::new(x, y))), cell);
                assert_eq!(grid.cell_at(grid.rect(cell).centre()), cell);
            }
            continue;
        }
        let (across, down) = (Vec2::new(2.9, 0.0), Vec2::new(0.0, 1.9));
        for cell in (-3..4).flat_map(|column| (-3..4).map(move |row| Cell::new(column, row))) {
            for away in
                [Vec2::ZERO, across, -across, down, -down, (across + down) * 0.5, (across - down) * 0.5]
            {
                assert_eq!(grid.cell_at(grid.rect(cell).centre() + away), cell, "{grid:?} {away:?}");
            }
            let corner_is_inside = grid.cell_at(grid.rect(cell).centre() - across - down) == cell;
            assert_eq!(corner_is_inside, matches!(grid.layout, Layout::Orthogonal { .. }));
        }
    }
}

#[test]
fn groups_hand_down_their_looks_and_properties() {
    let map = load(
        SQUARE,
        r##"
        <group offsetx="3" opacity="0.5" tintcolor="#80ff00ff" parallaxx="0.5" visible="0">
          <properties><property name="Solid" type="bool" value="true"/></properties>
          <imagelayer name="sky" offsetx="4" opacity="0.5" parallaxx="0.5" repeatx="1">
            <image source="Four.png" trans="010000"/>
          </imagelayer>
        </group>"##,
    );
    let [layer] = &map.layers[..] else { panic!() };
    assert_eq!((layer.offset.x, layer.opacity, layer.visible), (7.0, 0.25, false));
    assert_eq!(layer.tint, Color::rgba(255, 0, 255, 128));
    assert_eq!(map.parallax_shift(layer, Vec2::new(100.0, 100.0)), Vec2::new(75.0, 0.0));
    assert_eq!(layer.properties.get("solid"), Some(&Property::Bool(true)));
    let LayerContent::Image { sprite, repeat_x: true, repeat_y: false } = &layer.content else { panic!() };
    assert_eq!([sprite.pixel(0, 0), sprite.pixel(8, 0)], [0xff00_0000, 0]);
    assert_eq!(map.warnings[0].message, "`Four.png` differs in letter case from the file `maps/four.png`");
}

#[test]
fn objects_have_a_centre() {
    let isometric = r#"orientation="isometric" tilewidth="16" tileheight="8""#;
    for (grid, object, centre, size) in [
        (SQUARE, r#"width="20" height="10">"#, (110.0, 55.0), (20.0, 10.0)),
        (SQUARE, r#"width="20" height="10" rotation="90">"#, (95.0, 60.0), (20.0, 10.0)),
        (SQUARE, r#"width="20" height="10"><ellipse/>"#, (110.0, 55.0), (20.0, 10.0)),
        (SQUARE, r#"gid="1">"#, (104.0, 46.0), (8.0, 8.0)),
        (SQUARE, r#"gid="1" width="20" height="10" rotation="90">"#, (105.0, 60.0), (20.0, 10.0)),
        (SQUARE, r#"><polyline points="0,0 -10,4"/>"#, (95.0, 52.0), (10.0, 4.0)),
        (isometric, r#"><point/>"#, (66.0, 75.0), (0.0, 0.0)),
        (isometric, r#"gid="1">"#, (66.0, 71.0), (8.0, 8.0)),
        (isometric, r#"width="8" height="8">"#, (66.0, 79.0), (16.0, 8.0)),
    ] {
        let map =
            load(grid, &format!(r#"<objectgroup><object x="100" y="50" {object}</object></objectgroup>"#));
        let read = &map.layers[0].objects()[0];
        assert_eq!(((read.centre.x, read.centre.y), (read.size.x, read.size.y)), (centre, size), "{object}");
    }
}

#[test]
fn an_object_inherits_from_its_template_and_its_tile() {
    let tileset = r#"{"tilewidth":8, "tileheight":8, "image":"../maps/four.png", "tiles":[{"id":2, "class":"coin",
        "properties":[{"name":"z","type":"int","value":1}, {"name":"a","type":"int","value":1}],
        "objectgroup":{"objects":[{"x":1, "y":2, "width":6, "height":4}]}}]}"#;
    let template = r#"<template><tileset firstgid="1" source="../sets/set.tsj"/><object name="gold" gid="3" width="16" height="16">
        <properties><property name="a" type="float" value="2.5"/><property name="m" value="甲"/></properties></object></template>"#;
    let body = r#"<objectgroup offsetx="1"><object template="../things/coin.tx" name="mine" x="0" y="16"><properties>
        <property name="m">two&#10;lines</property><property name="l" type="list"><item type="object" value="7"/></property>
        </properties></object></objectgroup>"#;
    let map =
        load_with(&tmx(SQUARE, body), &[("sets/set.tsj", tileset), ("things/coin.tx", template)]).unwrap();
    let object = &map.layers[0].objects()[0];
    assert_eq!(
        (&*object.name, &*object.class, object.centre, object.line),
        ("mine", "coin", Vec2::new(9.0, 8.0), 3)
    );
    assert_eq!(
        listed(&object.properties),
        r#"z=Number(1.0) a=Number(2.5) m=Text("two\nlines") l=List([Object(7)])"#
    );
    let (tile, place) = map.object_picture(object, 0).unwrap();
    assert_eq!((red(&map, tile), place.point(Vec2::new(8.0, 8.0))), (2, Vec2::new(17.0, 16.0)));
    assert_eq!(map.tiles[tile].boxes[0].bounds(), Rect::new(Vec2::new(1.0, 2.0), Vec2::new(6.0, 4.0)));
}

#[test]
fn old_json_keeps_tiles_and_properties_in_tables() {
    let text = r#"{"orientation":"orthogonal", "width":1, "height":1, "tilewidth":8, "tileheight":8,
        "layers":[{"type":"tilelayer", "width":1, "height":1, "data":[2]}],
        "tilesets":[{"firstgid":1, "image":"four.png", "tilewidth":8, "tileheight":8,
          "tileproperties":{"1":{"solid":"true"}}, "tilepropertytypes":{"1":{"solid":"bool"}},
          "tiles":{"1":{"type":"lava", "animation":[{"tileid":3, "duration":100}, {"tileid":1, "duration":50}]}}}]}"#;
    let map = load_with(&format!("\u{feff}{text}"), &[]).unwrap();
    let tile = map.tile_at(&map.layers[0], Vec2::new(7.0, 7.0)).unwrap();
    assert_eq!((&*tile.class, &*listed(&tile.properties)), ("lava", "solid=Bool(true)"));
    assert!(map.tile_at(&map.layers[0], Vec2::new(8.0, 7.0)).is_none());
    assert_eq!([0, 99, 100, 149, 150].map(|time| drawn(&map, time)[0]), [3, 3, 1, 1, 3]);
}

#[test]
fn a_collection_has_an_image_for_each_tile() {
    let set = r#"<tileset firstgid="10"><tile id="5" x="16" width="16"><image source="four.png"/></tile></tileset>"#;
    let map = load(SQUARE, &format!("{set}{}", csv(1, 1, "15")));
    assert_eq!((drawn(&map, 0), map.tiles[0].rect().size()), (vec![2], Vec2::new(16.0, 8.0)));
}

#[test]
fn a_bad_map_is_told_by_line() {
    let mut bomb = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    bomb.write_all(&vec![0; 1 << 20]).unwrap();
    let bomb = base64::engine::general_purpose::STANDARD.encode(bomb.finish().unwrap());
    let packed = |method: &str, text: &str| {
        csv(2, 2, text).replace("csv", &format!("base64\" compression=\"{method}"))
    };
    for (body, message) in [
        (csv(2, 2, "1,2,3"), "the tiles of layer `L` fill only 3 of its 4 cells"),
        (csv(1, 1, "x"), "the tiles of layer `L` are not all whole numbers"),
        (csv(1, 1, "5"), "tileset `four` has no tile 4"),
        (csv(30_000, 30_000, "1"), "the map is over the limit of 16777216 cells"),
        (packed("zlib", &bomb), "the tiles of layer `L` are more than its 4 cells"),
        (packed("zstd", "AAAA"), "the tiles of layer `L` are damaged"),
        (packed("lzma", "AAAA"), "layer `L` has the unknown compression `lzma`"),
        (
            r#"<layer><data><chunk x="999999999" width="1" height="1"/></data></layer>"#.into(),
            "the map is over the limit",
        ),
        (r#"<tileset source="gone.tsx"/>"#.into(), "cannot find `gone.tsx`"),
        (r#"<tileset source="../../out.tsx"/>"#.into(), "`../../out.tsx` is outside the game's folder"),
        (r#"<tileset source="bad.tsx"/>"#.into(), "in `maps/bad.tsx`, line 2: this is not valid JSON"),
        (r#"<objectgroup><object x="NaN"/></objectgroup>"#.into(), "`x` must be a number"),
        (
            r#"<objectgroup><object template="level"/></objectgroup>"#.into(),
            "in `maps/level`, line 1: this is not a template",
        ),
        ("<group>".repeat(9999) + &*"</group>".repeat(9999), "elements are nested past the limit of 64"),
        ("<layer>".into(), "this is not valid XML"),
    ] {
        let error = load_with(&tmx(SQUARE, &body), &[("maps/bad.tsx", "{\n,")]).unwrap_err();
        assert!(error.message.starts_with(message) && error.line == Some(3), "{error:?}");
    }
}

#[test]
fn a_template_cannot_multiply_without_bound() {
    let template = format!(r#"<template><object name="{}"/></template>"#, "n".repeat(1 << 20));
    let body = format!("<objectgroup>{}</objectgroup>", r#"<object template="t"/>"#.repeat(9999));
    let error = load_with(&tmx(SQUARE, &body), &[("maps/t", &template)]).unwrap_err();
    assert_eq!(error.message, "with all that it names, the map is over the limit of 512 MiB");
}

#[test]
fn no_number_in_a_map_makes_it_panic() {
    let set = r#"<tileset firstgid="5" tilewidth="8" tileheight="8" margin="0" spacing="0" tilerendersize="grid"><image source="four.png"/>
        <tileoffset x="1" y="1"/><tile id="0"><animation><frame tileid="1" duration="9"/></animation></tile></tileset>"#;
    let objects = r#"<objectgroup><object gid="5" x="1" width="1" rotation="1"/></objectgroup>"#;
    for grid in grids() {
        let text = tmx(&grid, &format!("{set}{}{objects}", csv(2, 1, "5,6").replace("name", "x=\"0\" name")));
        for (at, _) in text.match_indices(|sign: char| sign.is_ascii_digit()) {
            for number in ["0", "-1", "0.5", "999999999", "-999999999", "4294967295"] {
                let Ok(map) = load_with(&format!("{}{number}{}", &text[..at], &text[at + 1..]), &[]) else {
                    continue;
                };
                assert!(map.tiles_in(&map.layers[0], map.bounds, 5).count() <= 2);
                map.grid.cell_at(Vec2::new(1e300, f64::NAN));
            }
        }
    }
}

fn rows(bytes: &[u8]) -> Vec<String> {
    let map = Map::from_text(bytes, Vec2::new(1.0, 1.0)).unwrap();
    let symbol = |x: u8, y: u8| {
        map.tile_at(&map.layers[0], Vec2::new(x.into(), y.into())).map_or('_', |tile| tile.symbol.unwrap())
    };
    (0..map.bounds.max.y as u8).map(|y| (0..map.bounds.max.x as u8).map(|x| symbol(x, y)).collect()).collect()
}

#[test]
fn a_text_grid_is_the_same_however_it_was_saved() {
    let text = "牆牆＃#\n　人\n\n# 牆   \t\n\n";
    let wide =
        |mark: &str| format!("{mark}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let legacy = [encoding_rs::BIG5, encoding_rs::GBK].map(|encoding| encoding.encode(text).0.into_owned());
    let plain =
        [text.to_owned(), text.replace('\n', "\r\n"), text.replace('\n', "\r"), format!("\u{feff}{text}")];
    for bytes in plain.map(String::into_bytes).into_iter().chain([wide("\u{feff}"), wide("")]).chain(legacy) {
        assert_eq!(rows(&bytes), ["牆牆＃#", "_人__", "____", "#_牆_"]);
    }
    assert_eq!(rows("❤\u{fe0f}🌲#".as_bytes()), ["❤🌲#"]);
}

#[test]
fn a_bad_text_grid_is_told_by_line() {
    for (text, line, message) in [
        ("##\r\n#\t#", Some(2), "there is a tab in column 2"),
        (" \n", None, "the map is empty"),
        (&"#".repeat(40_000), Some(1), "the map is over the limit"),
    ] {
        let error = Map::from_text(text.as_bytes(), Vec2::new(8.0, 8.0)).unwrap_err();
        assert!(error.message.starts_with(message) && error.line == line, "{error:?}");
    }
}
