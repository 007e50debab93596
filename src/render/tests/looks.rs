//! What items look like, against values worked out by hand.

use std::f64::consts::PI;
use std::sync::Arc;

use super::paths::Dice;
use crate::assets::Sprite;
use crate::math::{Affine, Color, Random, Vec2};
use crate::render::{Alone, Blend, DrawList, Filter, Frame, Paint, Renderer, StackedSprite, flatten};

const FILTERS: [Filter; 2] = [Filter::Nearest, Filter::Smooth];
const RED: u32 = 0xffff_0000;
const BLUE: u32 = 0xff00_00ff;

fn draw(width: u32, height: u32, fill: impl FnOnce(&mut DrawList)) -> Frame {
    let mut list = DrawList::default();
    list.begin(width, height, Color::CLEAR);
    fill(&mut list);
    Renderer::default().draw(&list, &Alone).clone()
}

fn at(x: f64, y: f64) -> Affine {
    Affine::translation(Vec2::new(x, y))
}

fn points<const N: usize>(points: [(i32, i32); N]) -> [Vec2; N] {
    points.map(|(x, y)| Vec2::new(x.into(), y.into()))
}

fn sprite(width: u32, pixels: &[u32]) -> Arc<Sprite> {
    Arc::new(Sprite::new(width, pixels.len() as u32 / width, pixels.to_vec()))
}

#[test]
fn shapes_cover_their_areas_at_any_angle() {
    type Shape = fn(&mut DrawList, &Affine, Paint);
    const SQUARE: [(i32, i32); 4] = [(-10, -10), (10, -10), (10, 10), (-10, 10)];
    let shapes: [(f64, Shape); 12] = [
        (30.5 * 11.0, |list, at, paint| list.rect(at, Vec2::new(30.5, 11.0), paint)),
        (PI * 144.0, |list, at, paint| list.ellipse(at, Vec2::new(12.0, 12.0), paint)),
        (PI * 200.0, |list, at, paint| list.ellipse(at, Vec2::new(20.0, 10.0), paint)),
        (PI * 40.0, |list, at, paint| list.ellipse(at, Vec2::new(20.0, 2.0), paint)),
        (PI * 90.0, |list, at, paint| list.ring(at, Vec2::new(15.0, 15.0), 3.0, paint)),
        (PI * 56.0, |list, at, paint| list.ring(at, Vec2::new(20.0, 8.0), 2.0, paint)),
        (PI * 81.0, |list, at, paint| list.ring(at, Vec2::new(4.0, 4.0), 10.0, paint)),
        (300.0, |list, at, paint| list.polygon(at, &points([(-15, 10), (15, 10), (3, -10)]), paint)),
        (400.0, |list, at, paint| {
            list.polygon(at, &points([SQUARE[3], SQUARE[2], SQUARE[1], SQUARE[0]]), paint)
        }),
        (20.0, |list, at, paint| list.stroke(at, &points([(-20, 0), (20, 0)]), false, 0.5, paint)),
        (320.0, |list, at, paint| list.stroke(at, &points(SQUARE), true, 4.0, paint)),
        (240.0, |list, at, paint| list.stroke(at, &points(SQUARE), false, 4.0, paint)),
    ];
    for (index, (area, shape)) in shapes.into_iter().enumerate() {
        for (degrees, mirror) in [(0.0, 1.0), (17.0, -1.0), (90.0, 1.0), (222.0, 1.0)] {
            let transform = Affine::new(Vec2::new(30.3, 29.6), degrees, Vec2::new(mirror, 1.0));
            let frame = draw(60, 60, |list| shape(list, &transform, Paint::default()));
            let found = frame.pixels().iter().map(|pixel| f64::from(pixel >> 24) / 255.0).sum::<f64>();
            assert!(
                (found - area).abs() < 0.5 + area * 0.005,
                "shape {index} at {degrees}: {found}, not {area}"
            );
        }
    }
}

#[test]
fn edges_are_shaded_by_the_part_that_they_cover() {
    let frame = draw(4, 1, |list| list.rect(&at(1.875, 0.5), Vec2::new(2.75, 1.0), Paint::default()));
    assert_eq!(frame.pixels(), [0x8080_8080, u32::MAX, u32::MAX, 0x4040_4040]);
    let frame =
        draw(2, 2, |list| list.polygon(&at(0.0, 0.0), &points([(0, 0), (2, 2), (0, 2)]), Paint::default()));
    assert_eq!(frame.pixels(), [0x8080_8080, 0, u32::MAX, 0x8080_8080]);
}

#[test]
fn a_polygon_cut_by_the_frame_keeps_its_pixels() {
    for seed in 0..40 {
        let mut dice = Dice(Random::new(seed));
        let corners = [(); 5].map(|()| Vec2::new(dice.between(-20.0, 40.0), dice.between(-20.0, 40.0)));
        let cut = draw(20, 20, |list| list.polygon(&at(0.0, 0.0), &corners, Paint::default()));
        let whole = draw(60, 60, |list| list.polygon(&at(20.0, 20.0), &corners, Paint::default()));
        for (index, pixel) in cut.pixels().iter().enumerate() {
            let due = whole.pixels()[(index / 20 + 20) * 60 + index % 20 + 20];
            assert!((pixel >> 24).abs_diff(due >> 24) <= 2, "seed {seed}, pixel {index}");
        }
    }
}

#[test]
fn huge_shapes_keep_their_edges() {
    let shapes: [fn(&mut DrawList); 3] = [
        |list| list.rect(&at(2.0 - 5e8, 0.0), Vec2::ONE * 1e9, Paint::default()),
        |list| list.ellipse(&at(2.0 - 3e4, 0.5), Vec2::ONE * 3e4, Paint::default()),
        |list| {
            list.polygon(
                &at(2.0, 0.0),
                &points([(0, -9_999_999), (0, 9_999_999), (-9_999_999, 0)]),
                Paint::default(),
            )
        },
    ];
    for shape in shapes {
        assert_eq!(draw(4, 1, shape).pixels(), [u32::MAX, u32::MAX, 0, 0]);
    }
}

#[test]
fn what_is_not_a_number_or_off_the_frame_is_left_out() {
    let (mut list, picture, paint) = (DrawList::default(), sprite(1, &[RED]), Paint::default());
    list.begin(8, 8, Color::CLEAR);
    let flat = Affine::new(Vec2::ONE, 0.0, Vec2::ZERO);
    let turned = Affine::new(Vec2::ONE, f64::NAN, Vec2::ONE);
    for transform in [
        at(f64::NAN, 1.0),
        at(1.0, f64::NAN),
        at(1.0, f64::INFINITY),
        at(-1e30, 1.0),
        at(20.0, 1.0),
        flat,
        turned,
    ] {
        let corners = points([(0, 0), (3, 0), (0, 3)]);
        list.rect(&transform, Vec2::ONE, paint);
        list.ellipse(&transform, Vec2::ONE, paint);
        list.ring(&transform, Vec2::new(2.0, 3.0), 1.0, paint);
        list.polygon(&transform, &corners, paint);
        list.stroke(&transform, &corners, true, 1.0, paint);
        FILTERS.into_iter().for_each(|filter| list.sprite(&transform, &picture, paint, filter));
        assert_eq!((list.items.len(), list.edges.len()), (0, 0), "{transform:?}");
    }
}

#[test]
fn blends_and_tints_round_to_nearest() {
    let over = |blend| {
        draw(1, 1, |list| {
            list.rect(&at(0.5, 0.5), Vec2::ONE, Color::rgba(200, 100, 0, 255).into());
            let tint = Paint { color: Color::rgba(255, 255, 0, 128), blend };
            list.sprite(&at(0.0, 0.0), &sprite(1, &[0xffff_40ff]), tint, Filter::Nearest);
        })
        .to_rgba()
    };
    assert_eq!(over(Blend::Normal), [228, 82, 0, 255]);
    assert_eq!(over(Blend::Add), [255, 132, 0, 255]);
    assert_eq!(over(Blend::Multiply), [200, 62, 0, 255]);
    let faint = draw(1, 1, |list| list.rect(&at(0.5, 0.5), Vec2::ONE, Color::rgba(255, 102, 0, 5).into()));
    assert_eq!(faint.to_rgba(), [255, 102, 0, 5]);
}

#[test]
fn sprites_are_sampled_at_pixel_centres() {
    let picture = sprite(3, &[0, RED, BLUE]);
    let row = |x, degrees, scale, filter| {
        let transform =
            Affine::new(Vec2::new(x, f64::from(degrees / 180)), f64::from(degrees), Vec2::new(scale, 1.0));
        draw(6, 1, |list| list.sprite(&transform, &picture, Paint::default(), filter)).pixels().to_vec()
    };
    assert_eq!(row(0.5, 0, 1.0, Filter::Nearest), [0, RED, BLUE, 0, 0, 0]);
    assert_eq!(row(0.51, 0, 1.0, Filter::Nearest), [0, 0, RED, BLUE, 0, 0]);
    assert_eq!(row(0.0, 0, 2.0, Filter::Nearest), [0, 0, RED, RED, BLUE, BLUE]);
    for filter in FILTERS {
        assert_eq!(row(4.0, 0, -1.0, filter), [0, BLUE, RED, 0, 0, 0]);
        assert_eq!(row(4.0, 180, 1.0, filter), [0, BLUE, RED, 0, 0, 0]);
    }
    assert_eq!(
        row(0.0, 0, 2.0, Filter::Smooth),
        [0, 0x4040_0000, 0xbfbf_0000, 0xffbf_0040, 0xff40_00bf, BLUE]
    );
    let turned = Affine::new(Vec2::RIGHT, 90.0, Vec2::ONE);
    for filter in FILTERS {
        assert_eq!(
            draw(1, 3, |list| list.sprite(&turned, &picture, Paint::default(), filter)).pixels(),
            [0, RED, BLUE]
        );
    }
}

#[test]
fn neighbouring_tiles_cover_each_pixel_once() {
    const HALF: u32 = 0x8080_0000;
    let tile = sprite(5, &[HALF; 25]);
    for seed in 0..48 {
        let mut dice = Dice(Random::new(seed));
        let (zoom, shift, angle) = (dice.between(1.0, 4.0), dice.between(0.0, 1.0), dice.between(0.0, 360.0));
        let origin = Vec2::ONE * (12.0 + dice.one_of(&[0.0, 0.5, shift]));
        let degrees = dice.one_of(&[0.0, 0.0, 0.0, 90.0, 45.0, angle]);
        let map = Affine::new(origin, degrees, Vec2::ONE * dice.one_of(&[1.0, 1.1, 1.5, zoom]));
        let filter = dice.one_of(&FILTERS);
        let frame = draw(24, 24, |list| {
            for cell in 0..64 {
                let offset = Vec2::new(f64::from(cell % 8 - 4), f64::from(cell / 8 - 4)) * 5.0;
                list.sprite(&map.shifted(offset), &tile, Paint::default(), filter);
            }
        });
        assert!(frame.pixels().iter().all(|&pixel| pixel == HALF), "seed {seed}");
    }
}

#[test]
fn the_widest_sprite_shows_its_far_end() {
    let wide = sprite(16_384, &(0..16_384).map(|x| 0xff00_0000 | x).collect::<Vec<_>>());
    let zoomed = Affine::new(Vec2::new(3.0 - 32_768.0, 0.0), 0.0, Vec2::ONE * 2.0);
    let frame = draw(4, 1, |list| list.sprite(&zoomed, &wide, Paint::default(), Filter::Nearest));
    assert_eq!(frame.pixels(), [0xff00_3ffe, 0xff00_3fff, 0xff00_3fff, 0]);
}

#[test]
fn a_flattened_stack_equals_its_layers_drawn_in_turn() {
    for seed in 0..20 {
        let mut dice = Dice(Random::new(seed));
        let sprites = [(); 4].map(|()| dice.sprite());
        let layers = sprites.each_ref().map(|sprite| {
            let [x, y] = [(); 2].map(|()| dice.below(50) as i32 - 20);
            StackedSprite { sprite, x, y, tint: dice.color(), mirrored: dice.below(2) == 0 }
        });
        let frame = draw(24, 24, |list| {
            for (layer, sprite) in layers.iter().zip(&sprites) {
                let mirror = at(sprite.width().into(), 0.0) * Affine::scaling(Vec2::new(-1.0, 1.0));
                let transform = at(layer.x.into(), layer.y.into())
                    * if layer.mirrored { mirror } else { Affine::IDENTITY };
                list.sprite(&transform, sprite, layer.tint.into(), Filter::Nearest);
            }
        });
        assert_eq!(flatten(24, 24, layers), Sprite::new(24, 24, frame.pixels().to_vec()), "seed {seed}");
    }
}

#[test]
fn an_item_takes_48_bytes_a_prepared_one_16_and_neither_a_reference() {
    let (mut list, picture) = (DrawList::default(), sprite(1, &[RED]));
    list.begin(8, 8, Color::CLEAR);
    (0..100).for_each(|_| list.sprite(&at(1.0, 1.0), &picture, Paint::default(), Filter::Nearest));
    assert_eq!(size_of_val(&list.items[..]) + size_of_val(&list.placements[..]), 4800);
    assert_eq!(Arc::strong_count(&picture), 2);
    let prepared = list.prepare_sprite(&picture, Paint::default());
    (0..100).for_each(|_| list.prepared_sprite(&prepared, Vec2::ONE));
    assert_eq!(size_of_val(&list.items[..]) + size_of_val(&list.placements[..]), 4800 + 32 + 1600);
}

#[test]
fn a_frame_may_have_no_pixels() {
    for (width, height) in [(0, 0), (0, 5), (5, 0)] {
        assert_eq!(
            draw(width, height, |list| list.rect(&at(0.0, 0.0), Vec2::ONE, Paint::default())).pixels(),
            [0; 0]
        );
    }
}
