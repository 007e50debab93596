//! Text: where lines break, where letters go, and their pixels.

use skrifa::font::glyph::outline::{DrawMemory, DrawOptions, NullSink};
use skrifa::raw::FontRef;
use skrifa::{GlyphId, Tag};

use super::face::Face;
use super::font::Glyph;
use super::layout::Placed;
use super::letters::{Letter, Letters};
use super::wrap;
use super::{Align, Font, Layout, Styling, TextStyle};
use crate::assets::testing::corruptions;
use crate::assets::{Sprite, premultiply};
use crate::math::{Color, Vec2, mix};

const RED: Color = Color::rgba(255, 0, 0, 255);

fn set(text: &str, style: TextStyle) -> Layout {
    Font::builtin().layout(text, &style)
}

fn sized(size: f64) -> TextStyle {
    TextStyle { size, ..TextStyle::default() }
}

fn drawn(layout: &Layout, revealed: usize) -> (Sprite, Vec2) {
    layout.rasterize(1.0, Color::WHITE, RED, revealed)
}

fn pixels(sprite: &Sprite) -> Vec<u32> {
    (0..sprite.height()).flat_map(|y| (0..sprite.width()).map(move |x| sprite.pixel(x, y))).collect()
}

/// The lines of `text` with `|` between them, when every character is 1 wide.
fn broken(text: &str, width: u32) -> String {
    let advance = |letter: char| f64::from(!letter.is_control());
    let letters: Vec<_> =
        text.char_indices().map(|(at, it)| Letter { advance: advance(it), ..Letter::new(at, it) }).collect();
    let lines = wrap::lines(text, &letters, width.into()).into_iter();
    lines.map(|line| letters[line].iter().map(|it| it.letter).collect()).collect::<Vec<String>>().join("|")
}

#[test]
fn lines_break_where_a_typesetter_would() {
    let cases = [
        ("one two three", 7, "one two|three"),
        ("one   two", 4, "one|two"),
        ("well-known", 7, "well-|known"),
        ("a abcdefgh", 3, "a|abc|def|gh"),
        ("a\r\n\n  b\n", 9, "a||  b|"),
        ("", 9, ""),
        ("飛機墜落了", 3, "飛機墜|落了"),
        ("你好嗎。我很好，謝謝", 3, "你好|嗎。我|很好，|謝謝"),
        ("他說「好。」走", 3, "他說|「好。」|走"),
        ("好。好", 1, "好。|好"),
        ("好。\n好", 1, "好。|好"),
        ("你好嗎～再見", 3, "你好|嗎～再|見"),
        ("ไปเอามา", 3, "ไป|เอา|มา"),
        ("ไปเมืองไทย", 6, "ไป|เมือง|ไทย"),
        ("abcd。", 4, "abc|d。"),
        ("！！！！！！！！！", 3, "！！！|！！！|！！！"),
    ];
    for (text, width, wanted) in cases {
        assert_eq!(broken(text, width), wanted, "{text:?} in {width}");
    }
}

#[test]
fn breaking_loses_no_letter_and_keeps_to_the_width() {
    let alphabet: Vec<_> = "ab 好嗎。，「」-\n".chars().collect();
    for seed in 0..500 {
        let text: String = (0..30).map(|at| alphabet[mix(seed, at) as usize % alphabet.len()]).collect();
        let width = 1 + seed as u32 % 9;
        let lines = broken(&text, width);
        assert_eq!(lines.replace(['|', ' '], ""), text.replace(['\n', ' '], ""));
        assert!(
            lines.split('|').all(|line| line.replace(' ', "").chars().count() as u32 <= width + 2),
            "{lines}"
        );
    }
}

#[test]
fn lines_align_and_space() {
    for (align, x) in [(Align::Left, 0.0), (Align::Center, 16.0), (Align::Right, 32.0)] {
        let layout =
            set("飛機墜落 ", TextStyle { align, wrap: Some(48.0), line_spacing: 2.0, ..sized(16.0) });
        assert_eq!(layout.glyphs[3].origin - layout.glyphs[0].origin, Vec2::new(x, 44.0));
        assert_eq!((layout.size(), layout.characters()), (Vec2::new(48.0, 66.0), 5));
    }
}

#[test]
fn pairs_are_kerned() {
    let second = |text| set(text, sized(100.0)).glyphs[1].origin.x;
    assert!(second("To") < second("TH") - 3.0);
}

#[test]
fn known_pairs_give_what_the_shaper_gives_a_whole_run() {
    let alphabet: Vec<_> = (' '..='~').chain("AVTo.1é好".chars()).collect();
    for seed in 0..300 {
        let text: String =
            (0..seed % 12).map(|at| alphabet[mix(seed, at) as usize % alphabet.len()]).collect();
        let [by_pairs, whole] = [true, false].map(|by_pairs| {
            let mut letters = Letters::new(&Font::builtin(), &text, &Styling::default(), &sized(13.0));
            let glyphs = letters.shape_runs(&text, &Styling::default(), by_pairs);
            (
                format!("{:?}", letters.letters),
                glyphs.iter().map(|it| (it.glyph, it.offset)).collect::<Vec<_>>(),
            )
        });
        assert_eq!(by_pairs, whole, "{text:?}");
    }
}

#[test]
fn chinese_at_16_px_is_the_font_s_own_dots() {
    for letter in ['飛', '飞'] {
        let (sprite, _) = drawn(&set(&letter.to_string(), sized(16.0)), 1);
        let dots = unifont::get_glyph(letter).unwrap();
        let wanted: Vec<_> =
            (0..256).map(|at| if dots.get_pixel(at % 16, at / 16) { u32::MAX } else { 0 }).collect();
        assert_eq!(pixels(&sprite), wanted);
    }
}

#[test]
fn revealing_moves_nothing() {
    let layout = set("AV 好\nend", TextStyle { align: Align::Center, outline: 2.0, ..sized(24.0) });
    let (whole, offset) = drawn(&layout, usize::MAX);
    let mut before = vec![0; pixels(&whole).len()];
    assert_eq!(pixels(&drawn(&layout, 0).0), before);
    for revealed in 1..=layout.characters() {
        let (sprite, at) = drawn(&layout, revealed);
        assert_eq!((sprite.width(), sprite.height(), at), (whole.width(), whole.height(), offset));
        let now = pixels(&sprite);
        assert!(now.iter().zip(&before).all(|(now, before)| now & 255 >= before & 255));
        assert_eq!(now == before, [3, 5].contains(&revealed), "only the space and the line end add no ink");
        before = now;
    }
    assert_eq!(before, pixels(&whole));
}

#[test]
fn an_outline_is_as_wide_as_asked() {
    let (sprite, _) = drawn(&set("一", TextStyle { outline: 3.0, ..sized(16.0) }), 1);
    let column = (0..sprite.height()).map(|y| sprite.pixel(10, y)).filter(|&pixel| pixel != 0);
    let red = premultiply(RED);
    assert_eq!(column.collect::<Vec<_>>(), [red, red, red, u32::MAX, red, red, red]);
}

#[test]
fn scale_gives_the_pixels_of_a_larger_size() {
    let (small, large) = (set("Hi 好", sized(16.0)), set("Hi 好", sized(48.0)));
    let ((scaled, near), (plain, far)) = (small.rasterize(3.0, Color::WHITE, RED, 9), drawn(&large, 9));
    assert_eq!((pixels(&scaled), near * 3.0), (pixels(&plain), far));
}

#[test]
fn pixels_are_the_same_on_every_machine() {
    let layouts =
        [11.0, 16.0, 37.5].map(|size| set("Quartz é 飛機", TextStyle { outline: 1.5, ..sized(size) }));
    let all = layouts.iter().flat_map(|layout| pixels(&drawn(layout, 99).0));
    assert_eq!(all.fold(0, |sum, pixel| mix(sum, pixel.into())), 15_052_240_637_658_426_457);
}

#[test]
fn absurd_measures_give_bounded_sprites() {
    let bounded = |layout: &Layout, scale| {
        let (sprite, offset) = layout.rasterize(scale, Color::WHITE, Color::CLEAR, usize::MAX);
        assert!(sprite.width() * sprite.height() <= 8 << 20 && (offset + layout.size()).length().is_finite());
    };
    for odd in [f64::NAN, f64::INFINITY, -1.0, 0.0, 1e-300] {
        let style = TextStyle { wrap: Some(odd), outline: odd, line_spacing: odd, ..sized(16.0) };
        bounded(&set("W好 😀", style), 1.0);
        bounded(&set("W好", sized(odd)), odd);
    }
    let long = set(&"W".repeat(100_000), sized(16.0));
    assert_eq!(long.characters(), 65_536);
    bounded(&long, 1.0);
    assert!(long.fitting_scale(1.0) < 0.01 && set("W", sized(16.0)).fitting_scale(4.0) == 4.0);
}

#[test]
fn an_author_s_font_falls_back_for_what_it_lacks() {
    let own = Font::parse(ttf_noto_sans::REGULAR).unwrap().layout("a好", &sized(20.0));
    assert_eq!(pixels(&drawn(&own, 2).0), pixels(&drawn(&set("a好", sized(20.0)), 2).0));
}

#[test]
fn damaged_fonts_are_refused_or_drawn() {
    let file = ttf_noto_sans::REGULAR;
    for length in (4..file.len() - 4).step_by(997) {
        assert!(Font::parse(&file[..length]).unwrap_err().message.contains("cut short"), "{length}");
    }
    assert!(Font::parse(b"wOF2....").unwrap_err().message.contains("WOFF"));
    for font in corruptions(file, 100).filter_map(|copy| Font::parse(&copy).ok()) {
        assert!(drawn(&font.layout("Té好", &sized(8.0)), 3).0.width() > 0);
    }
}

#[test]
fn a_letter_made_of_itself_draws_nothing() {
    let mut file = ttf_noto_sans::REGULAR.to_vec();
    let outlines = FontRef::new(ttf_noto_sans::REGULAR).unwrap().table_data(Tag::new(b"glyf")).unwrap();
    let first = outlines.as_bytes().as_ptr().addr() - ttf_noto_sans::REGULAR.as_ptr().addr();
    let outline = |file: &[u8]| Face::parse(file.to_vec().into(), 0).unwrap().outline(0);
    assert!(!outline(&file).is_empty());
    file[first..first + 2].fill(255);
    file[first + 10..first + 14].fill(0);
    assert!(outline(&file).is_empty());
}

#[test]
fn routines_that_multiply_come_to_an_end() {
    let list = |items: &[Vec<u8>]| {
        let ends = (0..=items.len()).map(|count| items[..count].concat().len() as u8 + 1);
        [vec![0, items.len() as u8, 1], ends.collect(), items.concat()].concat()
    };
    // Each of nine subroutines calls the next so many times, and then the glyph draws a line.
    let draws = |calls: usize| {
        let mut routines: Vec<_> =
            (1..9).map(|next| [[32 + next, 29].repeat(calls), vec![11]].concat()).collect();
        routines.push(vec![11]);
        let start = |at: usize| {
            let top = list(&[vec![28, 0, at as u8, 17]]);
            [vec![1, 0, 4, 1], list(&[b"A".into()]), top, vec![0, 0], list(&routines)].concat()
        };
        let table = [start(start(0).len()), list(&[vec![32, 29, 139, 22, 149, 149, 5, 14]])].concat();
        let font = skrifa::Font::new(table, 0).unwrap();
        let glyph = font.outline_glyphs().get(GlyphId::new(0)).unwrap();
        glyph.draw(&DrawOptions::new(), DrawMemory::Scratch, &mut NullSink).is_ok()
    };
    assert!(draws(1) && draws(2));
    assert!(!draws(10));
}

#[test]
fn a_caret_stands_between_clusters() {
    let layout = set("飛e\u{301}機 \nאב", sized(16.0));
    let stops = [0, 3, 6, 9, 10, 11, 13, 15];
    for offset in stops {
        assert_eq!(layout.offset_at(layout.caret(offset).centre()), offset);
    }
    let x = |offset| layout.caret(offset).min.x;
    assert_eq!((x(0), x(3), x(4), x(9) - x(6)), (0.0, 16.0, 16.0, 16.0));
    assert!(x(10) > x(9), "a space at the end of a line moves the caret");
    assert!(x(11) > x(13) && x(13) > x(15), "Hebrew runs to the left");
    assert_eq!((layout.caret(10).min.y, layout.caret(11).min.y), (0.0, 22.0));
    assert_eq!(set("", sized(16.0)).caret(0).size(), Vec2::new(0.0, 22.0));
}

/// The glyphs of a line from left to right, each with its place in the font's units; and the line's width.
fn places(layout: &Layout) -> (Vec<(u32, i64, i64)>, i64) {
    let row = &layout.rows[0];
    let place = |placed: &Placed| {
        let Glyph::Own { face: 0, id } = placed.glyph else { panic!("{placed:?} is from another font") };
        (id, placed.origin.x.round() as i64, (row.baseline - placed.origin.y).round() as i64)
    };
    (layout.glyphs.iter().map(place).collect(), row.width.round() as i64)
}

#[test]
#[ignore = "needs libharfbuzz-bin and fonts-noto-core"]
fn shaping_is_that_of_hb_shape() {
    let lines = [
        ("Arabic", "السَّلَامُ عَلَيْكُمْ، لا تنسَ المفتاح"),
        ("Hebrew", "שָׁלוֹם עוֹלָם הַמַּפְתֵּחַ אֶצְלִי"),
        ("Thai", "สวัสดี น้ำที่ป่านี้ ผู้ใหญ่กตัญญู"),
        ("Devanagari", "नमस्ते दुनिया क्षत्रिय की शक्ति और कर्म"),
    ];
    for (script, line) in lines {
        let path = format!("/usr/share/fonts/truetype/noto/NotoSans{script}-Regular.ttf");
        let arguments = [&path, line, "--output-format=json", "--no-glyph-names"];
        let output = std::process::Command::new("hb-shape").args(arguments).env("LC_ALL", "C.UTF-8").output();
        let glyphs: Vec<serde_json::Value> = serde_json::from_slice(&output.unwrap().stdout).unwrap();
        let (mut wanted, mut pen) = (Vec::new(), 0);
        for glyph in glyphs {
            let [id, x, y, advance] = ["g", "dx", "dy", "ax"].map(|field| glyph[field].as_i64().unwrap());
            wanted.push((id as u32, pen + x, y));
            pen += advance;
        }
        // These fonts have 1000 units to the em.
        let layout = Font::parse(&std::fs::read(path).unwrap()).unwrap().layout(line, &sized(1000.0));
        assert_eq!(places(&layout), (wanted, pen), "{script}");
    }
}
