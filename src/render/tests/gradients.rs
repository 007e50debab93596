//! Gradients and ribbons: against values worked out by hand, and against the reference on seeded random lists.

use super::paths::{Dice, Renderers, seeds};
use crate::math::{Affine, Color, Random, Vec2};
use crate::render::{Alone, Blend, DrawList, Fill, Gradient, MOST_COLORS, Paint, Renderer};

const RED: Color = Color::rgba(255, 0, 0, 255);

fn flood(list: &mut DrawList, colors: &[Color], place: Affine, is_radial: bool) {
    let fill = Fill { paint: Paint::default(), gradient: Some(Gradient { colors, place, is_radial }) };
    list.filled_ellipse(&Affine::IDENTITY, Vec2::ONE * 500.0, fill);
}

#[test]
fn colours_are_evenly_spaced_and_a_clear_one_leaves_no_fringe() {
    let mut list = DrawList::default();
    list.begin(7, 1, Color::CLEAR);
    let place = Affine::new(Vec2::new(1.5, 0.0), 0.0, Vec2::ONE * 4.0);
    flood(&mut list, &[Color::WHITE, RED, Color::rgba(0, 0, 255, 0)], place, false);
    assert_eq!(
        Renderer::default().draw(&list, &Alone).pixels(),
        [0xffff_ffff, 0xffff_ffff, 0xffff_8080, 0xffff_0000, 0x8080_0000, 0, 0]
    );
}

#[test]
fn a_ribbon_that_turns_back_has_no_hole_and_is_covered_once() {
    let mut list = DrawList::default();
    list.begin(40, 12, Color::CLEAR);
    let points = [8.0, 20.0, 36.0, 14.0].map(|x| (Vec2::new(x, 6.0), 4.0));
    list.ribbon(&Affine::IDENTITY, &points, true, Paint::from(RED.faded(0.5)).into());
    let mut renderer = Renderer::default();
    assert_eq!(renderer.draw(&list, &Alone).pixels()[6 * 40..][5..36], [0x8080_0000; 31]);
}

fn add_at_random(list: &mut DrawList, dice: &mut Dice, is_wild: bool) {
    let frame = Vec2::new(list.width().into(), list.height().into());
    let (at, reach) = (dice.transform(frame), dice.one_of(&[2.0, 20.0, 90.0]));
    let colors: Vec<_> = (0..dice.below(MOST_COLORS as u32 + 1)).map(|_| dice.color()).collect();
    let mut place =
        at * Affine::new(dice.point(-reach, reach), dice.between(0.0, 360.0), dice.point(1.0, reach));
    let mut points: Vec<_> =
        (0..dice.below(7)).map(|_| (dice.point(-reach, reach), dice.between(0.0, 9.0))).collect();
    if is_wild {
        dice.spoil([&mut place.x_axis.x, &mut place.y_axis.y, &mut place.origin.x]);
        dice.spoil(points.iter_mut().flat_map(|(point, half)| [&mut point.y, half]));
    }
    let blend = dice.one_of(&[Blend::Normal, Blend::Normal, Blend::Add, Blend::Multiply]);
    let gradient = Some(Gradient { colors: &colors, place, is_radial: dice.below(2) == 0 });
    let fill = Fill { paint: Paint { color: dice.color(), blend }, gradient };
    match dice.below(3) {
        0 => list.filled_ellipse(&at, dice.point(0.0, reach), fill),
        1 => list.filled_polygon(&at, &points.iter().map(|&(point, _)| point).collect::<Vec<_>>(), fill),
        _ => list.ribbon(&at, &points, dice.below(2) == 0, fill),
    }
}

#[test]
fn gradients_and_ribbons_match_the_reference() {
    let (mut list, mut gradients) = (DrawList::default(), 0);
    for seed in seeds(24) {
        let mut dice = Dice(Random::new(seed));
        let sprites = [(); 3].map(|()| dice.sprite());
        list.begin(60 + dice.below(120), 20 + dice.below(50), dice.color());
        for _ in 0..8 {
            dice.item(&mut list, &sprites, false);
            add_at_random(&mut list, &mut dice, seed % 4 == 3);
        }
        gradients += list.gradients.len();
        Renderers::new(seed).check(&list, seed);
    }
    assert!(gradients > 50, "only {gradients} gradients were drawn");
}

#[test]
fn a_tile_is_drawn_again_when_only_a_gradient_changes() {
    let (mut list, mut renderers) = (DrawList::default(), Renderers::new(0));
    let (two, three) = ([RED, Color::WHITE], [RED, Color::WHITE, Color::WHITE]);
    let steps: [(&[Color], f64, bool); 5] = [
        (&[RED, Color::BLACK], 20.0, false),
        (&two, 20.0, false),
        (&three, 20.0, false),
        (&three, 9.0, false),
        (&three, 9.0, true),
    ];
    for (colors, length, is_radial) in steps {
        list.begin(20, 8, Color::BLACK);
        flood(&mut list, colors, Affine::scaling(Vec2::ONE * length), is_radial);
        renderers.check(&list, 0);
    }
}
