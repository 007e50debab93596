//! Fonts of each kind, and the pixels of texts. `tests/fonts/make.py` describes the fonts.

use paperstage::{Game, Input, MemoryFiles, Notice, Registry};

use crate::maps::png;

const WIDTH: usize = 300;
const WHITE: u32 = 0xffff_ffff;
const TWO: &[u8] = include_bytes!("../fonts/two.ttc");
const VARIABLE: &[u8] = include_bytes!("../fonts/variable.ttf");

fn files(keys: &str) -> MemoryFiles {
    let scene = format!("[stage]\nsize = {WIDTH}, 120\nbackground = black\n[a]\nanchor = top-left\n{keys}");
    MemoryFiles::new()
        .with("main.txt", scene)
        .with("two.ttc", TWO)
        .with("variable.ttf", VARIABLE)
        .with("Bars[wdth,wght].ttf", VARIABLE)
        .with("coloured.ttf", include_bytes!("../fonts/coloured.ttf"))
        .with("joining.ttf", include_bytes!("../fonts/joining.ttf"))
}

fn load(files: MemoryFiles) -> Game {
    Game::load(files, "main.txt", Registry::new()).unwrap()
}

/// The left end and the width of each white bar that a row of pixels crosses.
fn bars_in(game: &mut Game, row: usize) -> Vec<(usize, usize)> {
    let row = &game.draw().pixels()[row * WIDTH..][..WIDTH];
    let starts = (0..WIDTH).filter(|&x| row[x] == WHITE && (x == 0 || row[x - 1] != WHITE));
    starts.map(|x| (x, row[x..].iter().take_while(|&&pixel| pixel == WHITE).count())).collect()
}

fn bars(keys: &str) -> Vec<(usize, usize)> {
    bars_in(&mut load(files(&format!("font_size = 100\n{keys}"))), 60)
}

#[test]
fn a_variable_font_is_regular_unless_told_otherwise() {
    assert_eq!(bars("font = variable.ttf\ntext = I"), [(10, 8)]);
    assert_eq!(bars("font = variable.ttf\ntext = I\nfont_weight = 900"), [(10, 18)]);
    assert_eq!(bars("font = variable.ttf\ntext = I\nfont_weight = 1"), [(10, 2)]);
    assert_eq!(bars("font = variable.ttf\ntext = I[b]I[/]\nmarkup = true"), [(10, 8), (60, 14)]);
}

#[test]
fn a_face_of_a_collection_is_chosen_by_number_or_by_name() {
    assert_eq!(bars("font = two.ttc\ntext = I"), [(10, 5)]);
    assert_eq!(bars("font = two.ttc\ntext = I\nfont_face = 1"), [(10, 30)]);
    assert_eq!(bars("font = two.ttc\ntext = I\nfont_face = wide"), [(10, 30)]);
    let refused = Game::load(files("font = two.ttc\ntext = I\nfont_face = 2"), "main.txt", Registry::new());
    assert!(format!("{:?}", refused.err()).contains("its faces are 0 (Narrow), 1 (Wide)"));
}

#[test]
fn texts_follow_the_stage_s_face() {
    let stage = "[stage]\nsize = 300, 120\nfont = two.ttc\nscript = wait(1t), set(font_face = 1)";
    let scene = format!("{stage}\n[a]\nanchor = top-left\nfont_size = 100\ntext = I");
    let mut game = load(files("").with("main.txt", scene));
    assert_eq!(bars_in(&mut game, 60), [(10, 5)]);
    game.tick(&Input::default());
    assert_eq!(bars_in(&mut game, 60), [(10, 30)]);
}

#[test]
fn each_listed_font_stands_in_for_what_those_before_it_lack() {
    let wanted = [(10, 8), (60, 20)];
    assert_eq!(bars("font = variable.ttf, two.ttc\nfont_face = 1\ntext = IJ"), wanted);
    assert_eq!(bars("font = Bars[wdth,wght].ttf，two.ttc\nfont_face = 1\ntext = IJ"), wanted);
    assert_eq!(bars("font = Bars[wdth,wght].ttf\ntext = I"), wanted[..1]);
    let toml = "[stage]\nsize = [300, 120]\nfont = ['variable.ttf', 'joining.ttf']\n\
        [a]\nanchor = 'top-left'\nfont_size = 100\ntext = 'If'";
    let mut game = Game::load(files("").with("main.toml", toml), "main.toml", Registry::new()).unwrap();
    assert_eq!(bars_in(&mut game, 60), [(10, 8), (60, 5)]);
}

#[test]
fn latin_is_kerned_and_has_no_ligatures() {
    assert_eq!(bars("font = joining.ttf\ntext = fi"), [(10, 5), (50, 6)]);
}

#[test]
fn arabic_is_joined_and_runs_from_the_right() {
    assert_eq!(bars("font = joining.ttf\ntext = ب"), [(10, 7)]);
    assert_eq!(bars("font = joining.ttf\ntext = بب"), [(10, 13), (60, 11)]);
    assert_eq!(bars("font = joining.ttf\ntext = بب\nreveal = 0.5"), [(60, 11)]);
    assert_eq!(bars("font = joining.ttf\ntext = ببf"), [(10, 5), (60, 13), (110, 11)]);
    assert_eq!(bars("font = joining.ttf\ntext = بب\nwidth = 300"), [(210, 13), (260, 11)]);
    assert_eq!(bars("font = joining.ttf\ntext = بب\nwidth = 300\nalign = left"), [(10, 13), (60, 11)]);
}

#[test]
fn a_colour_font_draws_a_warning_and_its_outlines() {
    let mut game = load(files("font = coloured.ttf\ntext = I"));
    let notices = game.take_notices();
    let is_warning = |notice: &Notice| format!("{notice:?}").contains("only its plain outlines are drawn");
    assert_eq!(notices.iter().filter(|notice| is_warning(notice)).count(), 1, "{notices:?}");
    assert_eq!(bars("font = coloured.ttf\ntext = I"), [(10, 5)]);
    assert_eq!(bars("font = coloured.ttf\ntext = J"), bars("text = J"));
}

#[test]
fn the_three_forms_of_a_bitmap_font_agree() {
    let text = "info face=\"Two Bars\" size=-4\ncommon lineHeight=6 base=4\npage id=0 file=\"the page.png\"\n\
        char id=65 x=0 y=0 width=2 height=3 xoffset=1 yoffset=1 xadvance=5 page=0\n\
        kerning first=65 second=65 amount=-1\n";
    let xml = "<?xml version='1.0'?><font><info size='4'/><common lineHeight='6' base='4'/>\
        <pages><page id='0' file='the page.png'/></pages><chars>\
        <char id='65' x='0' y='0' width='2' height='3' xoffset='1' yoffset='1' xadvance='5' page='0'/></chars>\
        <kernings><kerning first='65' second='65' amount='-1'/></kernings></font>";
    let block = |kind: u8, data: &[u8]| [&[kind, data.len() as u8, 0, 0, 0], data].concat();
    let binary = [
        b"BMF\x03".to_vec(),
        block(1, &[4, 0]),
        block(2, &[6, 0, 4, 0, 4, 0, 4, 0, 1, 0, 0, 0, 0, 0, 0]),
        block(3, b"the page.png\0"),
        block(4, &[65, 0, 0, 0, 0, 0, 0, 0, 2, 0, 3, 0, 1, 0, 1, 0, 5, 0, 0, 15]),
        block(5, &[65, 0, 0, 0, 65, 0, 0, 0, 255, 255]),
    ];
    let page = png(4, 4, |x, y| if x < 2 && y < 3 { [255; 4] } else { [0; 4] });
    for form in [text.into(), xml.into(), binary.concat()] {
        for (size, row, wanted) in [("", 1, [(1, 2), (5, 2)]), ("font_size = 12", 3, [(3, 6), (15, 6)])] {
            let files = files(&format!("font = bars.fnt\ntext = AA\n{size}")).with("bars.fnt", form.clone());
            let mut game = load(files.with("the page.png", page.clone()));
            assert_eq!((bars_in(&mut game, row - 1), bars_in(&mut game, row)), (vec![], wanted.to_vec()));
        }
    }
}

/// A new text is drawn from the sprites of its letters, and one that has stayed from a sprite of its own.
#[test]
fn a_text_has_the_same_pixels_however_long_it_has_been_drawn() {
    let words = "text = AVfj Wy, 飛機。[red]Tå[/]ffi[b]yj[/] [ruby=ab]c[/]\\nÅgjpq ÉÈ 1234";
    let styles = [
        "x = 0.5\ny = 3.5",
        "markup = true\nfont_size = 13.3\ncolor = #80ff80c0\nx = -4.3",
        "outline = #0000ffa0, 1.5\nline_spacing = 0.6\nopacity = 0.7",
        "markup = true\noutline = blue, 3\nfont_size = 21\nwidth = 200\nreveal = 0.8",
        "scale = 1.7\nblend = add\nline_spacing = 0.3",
    ];
    for style in styles {
        let mut game = load(files(&format!("{words}\n{style}")));
        let first = game.draw().pixels().to_vec();
        assert!(first.iter().any(|&pixel| pixel != first[first.len() - 1]));
        (0..8).for_each(|_| _ = game.draw());
        assert!(game.draw().pixels() == first, "{style}");
    }
}

#[test]
fn only_letters_that_wave_or_shake_move() {
    for (tag, moves) in [("wave", true), ("shake", true), ("b", false)] {
        let mut game = load(files(&format!("markup = true\nfont_size = 40\ntext = 口 [{tag}]口口[/]")));
        let before = game.draw().pixels().to_vec();
        (0..10).for_each(|_| game.tick(&Input::default()));
        let changed =
            before.iter().zip(game.draw().pixels()).enumerate().filter(|(_, (old, new))| old != new);
        let leftmost = changed.map(|(at, _)| at % WIDTH).min();
        assert_eq!(leftmost.map(|x| x > 42), moves.then_some(true), "{tag}");
    }
}

#[test]
fn a_name_with_brackets_is_shown_as_it_is() {
    let shown = |keys: &str| {
        let scripts =
            "[scripts]\nshow_it(words) = set(text = words)\nsay_it(words) = set(text = {markup(words)})";
        let vars = "[vars]\nplayer = \"[red]{{gold}}\"\nline = \"[white]Hi[/] {player}\"";
        let mut game = load(files(&format!("{keys}\n{vars}\n{scripts}")));
        game.tick(&Input::default());
        assert!(!game.state_json().contains(['\u{FDD0}', '\u{FDD1}', '\u{FDD2}', '\u{FDD3}']));
        game.draw().pixels().to_vec()
    };
    let wanted = shown("text = Hi [red]{{gold}}");
    assert!(wanted == shown("text = Hi {player}"));
    let forms = [
        "text = Hi [[red]{{gold}}",
        "text = Hi {player}",
        "text = {\"Hi \" + player}",
        "text = {markup(line)}",
        "text = {markup(\"[white]Hi[/] \") + player}",
        "script = set(text = \"[white]Hi[/] {player}\")",
        "script = show_it(\"Hi \" + player)",
        "script = say_it(\"Hi {player}\")",
    ];
    for form in forms {
        assert!(shown(&format!("markup = true\n{form}")) == wanted, "{form}");
    }
    assert!(shown("markup = true\ntext = Hi {markup(player)}") != wanted);
}
