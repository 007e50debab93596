//! Clips and layers: against values worked out by hand, and against the reference on seeded random lists.

use std::sync::Arc;

use super::paths::{Dice, Renderers, seeds};
use crate::assets::{Sprite, premultiply};
use crate::math::{Affine, Color, Random, Vec2};
use crate::render::list::MOST_NESTED;
use crate::render::{Alone, Blend, DrawList, Filter, Frame, Layer, Paint, Renderer};

pub const RED: Color = Color::rgba(255, 0, 0, 255);
const GREEN: Color = Color::rgba(0, 255, 0, 255);
pub const BLUE: Color = Color::rgba(0, 0, 255, 255);
pub const BLENDS: [Blend; 4] = [Blend::Normal, Blend::Normal, Blend::Add, Blend::Multiply];

pub fn draw(width: u32, height: u32, background: Color, fill: impl FnOnce(&mut DrawList)) -> Frame {
    let mut list = DrawList::default();
    list.begin(width, height, background);
    fill(&mut list);
    Renderer::default().draw(&list, &Alone).clone()
}

/// The transform and the size of the box between two columns of a frame that is one pixel tall.
fn between(left: f64, right: f64) -> (Affine, Vec2) {
    (Affine::translation(Vec2::new((left + right) / 2.0, 0.5)), Vec2::new(right - left, 1.0))
}

fn bar(list: &mut DrawList, left: f64, right: f64, paint: impl Into<Paint>) {
    let (transform, size) = between(left, right);
    list.rect(&transform, size, paint.into());
}

fn clip(list: &mut DrawList, left: f64, right: f64) {
    let (transform, size) = between(left, right);
    list.push_clip(&transform, size);
}

fn flood(list: &mut DrawList, paint: impl Into<Paint>) {
    list.rect(&Affine::IDENTITY, Vec2::ONE * 1000.0, paint.into());
}

#[test]
fn a_layer_fades_as_one_picture() {
    let frame = draw(4, 1, Color::BLACK, |list| {
        list.push_layer(Layer { opacity: 0.5, ..Layer::default() });
        bar(list, 0.0, 2.0, RED);
        bar(list, 1.0, 3.0, BLUE);
        list.pop();
    });
    assert_eq!(frame.pixels(), [0xff80_0000, 0xff00_0080, 0xff00_0080, 0xff00_0000]);
}

#[test]
fn layers_nest_and_blend_as_a_whole() {
    let frame = draw(3, 1, GREEN, |list| {
        list.push_layer(Layer { blend: Blend::Add, ..Layer::default() });
        bar(list, 0.0, 2.0, RED);
        list.push_layer(Layer { opacity: 0.5, ..Layer::default() });
        bar(list, 1.0, 3.0, BLUE);
        list.pop();
        list.pop();
    });
    assert_eq!(frame.pixels(), [0xffff_ff00, 0xff7f_ff80, 0xff00_ff80]);
}

#[test]
fn upright_clips_keep_the_pixels_whose_centres_they_all_hold() {
    let frame = draw(6, 1, Color::BLACK, |list| {
        clip(list, 0.6, 4.6);
        clip(list, 2.4, 9.0);
        flood(list, RED);
        list.pop();
        flood(list, Paint { color: BLUE, blend: Blend::Add });
        list.pop();
        bar(list, 5.0, 6.0, GREEN);
    });
    assert_eq!(
        frame.pixels(),
        [0xff00_0000, 0xff00_00ff, 0xffff_00ff, 0xffff_00ff, 0xffff_00ff, 0xff00_ff00]
    );
}

#[test]
fn a_rotated_clip_has_the_shape_of_its_box_and_its_contents_blend_with_what_is_behind() {
    let (transform, size) = (Affine::new(Vec2::new(125.0, 30.0), 30.0, Vec2::ONE), Vec2::new(50.0, 20.0));
    let paint = Paint { color: RED, blend: Blend::Add };
    let expected = draw(160, 60, BLUE, |list| list.rect(&transform, size, paint));
    let clipped = draw(160, 60, BLUE, |list| {
        list.push_clip(&transform, size);
        flood(list, paint);
        list.pop();
    });
    assert!(clipped.pixels().contains(&0xffff_00ff));
    // The soft edge is mixed in 256ths, and a shape's in 255ths.
    assert!(clipped.to_rgba().iter().zip(expected.to_rgba()).all(|(found, due)| found.abs_diff(due) <= 1));
}

#[test]
fn a_clip_cuts_sprites_without_moving_them() {
    for seed in seeds(10) {
        let mut dice = Dice(Random::new(seed));
        let (sprite, origins) = (dice.sprite(), [(); 12].map(|()| dice.point(-20.0, 60.0)));
        let fill = |list: &mut DrawList| {
            let prepared = list.prepare_sprite(&sprite, Paint::default());
            for [first, second] in origins.as_chunks().0 {
                list.prepared_sprite(&prepared, *first);
                let mirrored = Affine::new(*second, 0.0, Vec2::new(-1.0, 1.0));
                list.sprite(&mirrored, &sprite, Paint::default(), Filter::Nearest);
            }
        };
        let whole = draw(60, 60, BLUE, fill);
        let clipped = draw(60, 60, BLUE, |list| {
            list.push_clip(&Affine::translation(Vec2::new(28.0, 27.0)), Vec2::new(34.0, 40.0));
            fill(list);
            list.pop();
        });
        for (at, &found) in clipped.pixels().iter().enumerate() {
            let is_inside = (11..45).contains(&(at % 60)) && (7..47).contains(&(at / 60));
            assert_eq!(found, if is_inside { whole.pixels()[at] } else { premultiply(BLUE) }, "seed {seed}");
        }
    }
}

#[test]
fn a_group_past_the_limit_is_left_out_and_reported() {
    for (depth, expected) in [(MOST_NESTED, 0xffff_0000), (MOST_NESTED + 1, 0xff00_0000)] {
        let mut list = DrawList::default();
        list.begin(2, 1, Color::BLACK);
        for _ in 0..depth {
            clip(&mut list, 0.0, 1.0);
            list.push_layer(Layer::default());
        }
        flood(&mut list, RED);
        (0..2 * depth).for_each(|_| list.pop());
        bar(&mut list, 1.0, 2.0, BLUE);
        assert_eq!(list.is_nested_too_deep(), depth > MOST_NESTED);
        assert_eq!(Renderer::default().draw(&list, &Alone).pixels(), [expected, 0xff00_00ff]);
    }
}

#[test]
fn upright_clips_and_empty_groups_leave_the_renderer_nothing_to_do() {
    let mut list = DrawList::default();
    list.begin(8, 1, Color::BLACK);
    clip(&mut list, 0.0, 4.0);
    flood(&mut list, RED);
    let fingerprint = list.fingerprint;
    list.push_layer(Layer::default());
    bar(&mut list, 5.0, 8.0, BLUE);
    list.pop();
    list.push_layer(Layer { opacity: f64::NAN, ..Layer::default() });
    flood(&mut list, BLUE);
    list.pop();
    list.pop();
    assert_eq!((list.placements.len(), list.markers.len(), list.fingerprint), (1, 0, fingerprint));
}

/// Adds one random thing for each seed: an item, the start of a group, or the end of one.
fn fill_with_groups(list: &mut DrawList, sprites: &[Arc<Sprite>], steps: &[u64], is_wild: bool) {
    let (mut open, frame) = (0, Vec2::new(list.width().into(), list.height().into()));
    for &step in steps {
        let mut dice = Dice(Random::new(step));
        match dice.below(10) {
            0 => {
                let faded = dice.between(0.1, 1.0);
                list.push_layer(Layer {
                    opacity: dice.one_of(&[1.0, faded]),
                    blend: dice.one_of(&BLENDS),
                    ..Layer::default()
                });
                open += 1;
            }
            1 => {
                let (mut transform, mut size) = (dice.transform(frame), dice.point(40.0, 300.0));
                if is_wild {
                    dice.spoil([&mut transform.x_axis.y, &mut transform.origin.x, &mut size.x, &mut size.y]);
                }
                list.push_clip(&transform, size);
                open += 1;
            }
            2 | 3 if open > 0 => {
                list.pop();
                open -= 1;
            }
            _ => (0..3).for_each(|_| dice.item(list, sprites, is_wild)),
        }
    }
    (0..open).for_each(|_| list.pop());
}

#[test]
fn nested_groups_match_the_reference() {
    let (mut list, mut markers) = (DrawList::default(), 0);
    for seed in seeds(24) {
        let mut dice = Dice(Random::new(seed));
        let sprites = [(); 5].map(|()| dice.sprite());
        let steps: Vec<u64> = (0..30).map(|step| seed * 100 + step).collect();
        list.begin(60 + dice.below(140), 20 + dice.below(60), dice.color());
        fill_with_groups(&mut list, &sprites, &steps, seed % 4 == 3);
        markers += list.markers.len();
        Renderers::new(seed).check(&list, seed);
    }
    assert!(markers > 100, "only {markers} markers were drawn");
}

#[test]
fn redrawing_only_the_groups_that_changed_matches_the_reference() {
    for seed in seeds(3) {
        let (mut dice, mut list, mut renderers) =
            (Dice(Random::new(seed)), DrawList::default(), Renderers::new(seed));
        let sprites = [(); 3].map(|()| dice.sprite());
        let mut steps: Vec<u64> = (0..16).map(|step| seed * 100 + step).collect();
        let (mut layer, mut angle) = (Layer::default(), 10.0);
        for change in 0..10 {
            let [first, second] = [(); 2].map(|()| dice.below(16) as usize);
            match change % 5 {
                0 => steps[first] += 1000,
                1 => layer.opacity *= 0.7,
                2 => steps.swap(first, second),
                3 => layer.blend = if layer.blend == Blend::Add { Blend::Multiply } else { Blend::Add },
                _ => angle += 5.0,
            }
            list.begin(150, 50, Color::rgba(90, 120, 150, 255));
            list.push_clip(&Affine::new(Vec2::new(75.0, 25.0), angle, Vec2::ONE), Vec2::new(140.0, 40.0));
            list.push_layer(layer);
            flood(&mut list, RED);
            fill_with_groups(&mut list, &sprites, &steps, false);
            list.pop();
            list.pop();
            renderers.check(&list, seed);
        }
    }
}

#[test]
fn lights_and_recolouring_match_the_reference() {
    for seed in seeds(8) {
        let (mut dice, mut list) = (Dice(Random::new(seed)), DrawList::default());
        let sprites = [(); 3].map(|()| dice.sprite());
        let steps: Vec<u64> = (0..10).map(|step| seed * 100 + step).collect();
        let [inner, outer] = [(); 2]
            .map(|()| crate::render::Recolor { overlay: dice.color(), saturation: dice.between(0.0, 3.0) });
        list.begin(60 + dice.below(140), 20 + dice.below(60), dice.color());
        list.push_layer(Layer { recolor: inner, ..Layer::default() });
        fill_with_groups(&mut list, &sprites, &steps, false);
        list.pop();
        super::lights::light_at_random(&mut list, &mut dice, None, false);
        if seed % 2 == 0 {
            list.recolor_frame(outer);
        }
        Renderers::new(seed).check(&list, seed);
    }
}
