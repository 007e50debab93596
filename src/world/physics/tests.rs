//! Seeded comparisons with references that are too slow or too plain to be wrong.

use super::grid::{Allowance, Grid};
use super::pathfinder::Pathfinder;
use crate::math::{Affine, Random, Rect, Vec2};
use crate::world::region::{Collider, Cover, Pair, Region};

fn between(rng: &mut Random, low: f64, high: f64) -> f64 {
    low + (high - low) * rng.fraction()
}

fn point(rng: &mut Random, reach: f64) -> Vec2 {
    Vec2::new(between(rng, -reach, reach), between(rng, -reach, reach))
}

#[test]
fn the_grid_finds_what_a_scan_finds() {
    let mut rng = Random::new(1);
    for round in 0..60 {
        let (reach, count) = ([50.0, 2000.0, 1e7][round % 3], 1 + round * round / 6);
        let mut rect = || {
            let side = [4, 4, 4, 40, 40, 3000, 1 << 24][(rng.fraction() * 7.0) as usize];
            let size = Vec2::new(rng.fraction(), rng.fraction()) * f64::from(side);
            let whole = |point: Vec2| Vec2::new(point.x.round(), point.y.round()) * 16.0;
            Rect::new(whole(point(&mut rng, reach / 16.0)), size)
        };
        let rects: Vec<Rect> = (0..count).map(|_| rect()).collect();
        let mut grid = Grid::default();
        grid.fill(&rects.iter().map(Cover::of).collect::<Vec<_>>());
        for area in (0..50).map(|_| rect()).chain(rects.iter().copied().take(50)) {
            let mut times = vec![0; count];
            grid.search(&Cover::of(&area), &mut Allowance::default(), |at| times[at as usize] += 1);
            for (rect, times) in rects.iter().zip(times) {
                let (least, most) = (rect.touches(&area), rect.touches(&area.grown(0.01 + reach * 1e-5)));
                assert!(
                    i32::from(least) <= times && times <= i32::from(most),
                    "{rect:?} in {area:?}: {times}"
                );
            }
        }
    }
}

#[test]
fn searches_in_a_crowd_are_bounded() {
    let (spot, mut grid) = (Cover::of(&Rect::new(Vec2::ZERO, Vec2::ONE)), Grid::default());
    grid.fill(&vec![spot; 100_000]);
    let (mut allowance, mut found) = (Allowance::default(), 0);
    (0..100_000).for_each(|_| grid.search(&spot, &mut allowance, |_| found += 1));
    assert!(allowance.is_exceeded && (1_000_000..2_000_000).contains(&found), "{found}");
}

/// A box, circle or ellipse, perhaps turned, mirrored and stretched, and the corners of a polygon like it.
fn collider(rng: &mut Random) -> (Collider, Vec<Vec2>) {
    let side = between(rng, 1.0, 30.0);
    let size = Vec2::new(side, if rng.fraction() < 0.5 { side } else { between(rng, 1.0, 30.0) });
    let region = Region { rect: Rect::around(point(rng, 5.0), size), is_round: rng.fraction() < 0.5 };
    let turn = [0.0, 90.0, between(rng, 0.0, 360.0)][(rng.fraction() * 3.0) as usize];
    let stretch = Vec2::new([1.0, 1.0, -1.0, 1.5][(rng.fraction() * 4.0) as usize], 1.0);
    let transform = Affine::scaling(stretch) * Affine::new(point(rng, 30.0), turn, Vec2::ONE);
    let (corners, reach) = if region.is_round { (48, 0.5) } else { (4, 0.5_f64.sqrt()) };
    let corner = |at| Vec2::from_angle(45.0 + 360.0 * f64::from(at) / f64::from(corners)).times(size * reach);
    let outline = (0..corners).map(|at| transform.point(region.rect.centre() + corner(at))).collect();
    (Collider::new(&region, &transform).unwrap(), outline)
}

/// The widest gap between the shadows of two polygons, the first of which goes from `shift` to `shift + motion`.
fn gap(first: &[Vec2], second: &[Vec2], shift: Vec2, motion: Vec2) -> f64 {
    let sides =
        |outline: &[Vec2]| -> Vec<Vec2> { outline.windows(2).map(|ends| ends[1] - ends[0]).collect() };
    let axes = [sides(first), sides(second), vec![motion]].concat();
    let axes = axes.into_iter().filter_map(|side| Vec2::new(side.y, -side.x).unit());
    let least =
        |outline: &[Vec2], axis: Vec2| outline.iter().map(|corner| corner.dot(axis)).fold(f64::MAX, f64::min);
    let along =
        |axis: Vec2| least(first, axis) + shift.dot(axis) + motion.dot(axis).min(0.0) + least(second, -axis);
    axes.flat_map(|axis| [axis, -axis]).map(along).fold(f64::MIN, f64::max)
}

#[test]
fn sweeps_agree_with_the_shadows_of_polygons() {
    const ROUGH: f64 = 0.25;
    let (mut rng, mut hits) = (Random::new(2), 0);
    for round in 0..3000 {
        let ((first, outline), (second, other), motion) =
            (collider(&mut rng), collider(&mut rng), point(&mut rng, 120.0));
        let Some(impact) = Pair(&first, &second).sweep(first.centre - second.centre, motion) else {
            assert!(gap(&outline, &other, Vec2::ZERO, motion) > -ROUGH, "round {round} has missed a hit");
            continue;
        };
        let there = motion * impact.time;
        assert!(gap(&outline, &other, there, Vec2::ZERO) < ROUGH, "round {round} is early");
        if impact.time > 0.0 {
            assert!(gap(&outline, &other, Vec2::ZERO, there) > -ROUGH, "round {round} is late");
            let off = gap(&outline, &other, there + impact.normal, Vec2::ZERO);
            assert!(off > 0.6, "round {round} has a normal that does not part them");
            hits += 1;
        }
    }
    assert!(hits > 200, "{hits}");
}

#[test]
fn a_way_is_found_just_when_a_flood_gets_through() {
    const SIDE: i32 = 12;
    let (mut rng, mut outcomes) = (Random::new(3), [0, 0]);
    let middle = |(x, y): (i32, i32)| Vec2::new(x.into(), y.into()) * 16.0;
    for _ in 0..200 {
        let (start, goal) = ((0, 0), (SIDE - 1, SIDE - 1));
        let cells = (0..SIDE * SIDE).map(|at| (at % SIDE, at / SIDE));
        let (mut free, walls): (Vec<_>, Vec<_>) =
            cells.partition(|&cell| rng.fraction() > 0.3 || cell == start || cell == goal);
        let mut flood = vec![free.remove(0)];
        while let Some(at) =
            free.iter().position(|a| flood.iter().any(|b| (a.0 - b.0).abs() + (a.1 - b.1).abs() == 1))
        {
            flood.push(free.remove(at));
        }
        // The walker is as large as a cell, so every passage just fits.
        let mut pathfinder = Pathfinder::default();
        pathfinder.walls.extend(walls.iter().map(|&cell| Rect::around(middle(cell), Vec2::ONE * 32.0)));
        let (window, mut here) = (Rect { min: middle(start), max: middle(goal) }, middle(start));
        for _ in 0..SIDE * SIDE {
            let next = pathfinder.route(&window, here, middle(goal)).unwrap().next;
            assert!(pathfinder.is_clear(here, next));
            if std::mem::replace(&mut here, next) == next {
                break;
            }
        }
        assert_eq!(here == middle(goal), flood.contains(&goal));
        outcomes[usize::from(here == middle(goal))] += 1;
    }
    assert!(outcomes[0] > 20 && outcomes[1] > 20, "{outcomes:?}");
}
