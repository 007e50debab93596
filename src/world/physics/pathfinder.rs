//! The shortest way of a point among upright boxes.
//!
//! The lines along the sides of the boxes make a grid, each of whose cells is wholly free or wholly
//! blocked. So a gap is found however narrow it is and wherever it lies, with no cell size to choose.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::math::{Rect, Vec2};

/// The most crossings in a grid.
const MOST_NODES: usize = 160_000;
const UNSEEN: u32 = u32::MAX;

/// What a search has found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Route {
    /// The furthest point along the way that can be reached in a straight line.
    pub next: Vec2,
    /// Whether the way leads to the goal, rather than only as near as one can get.
    pub arrives: bool,
}

/// Boxes, and buffers for searching among them.
#[derive(Clone, Debug, Default)]
pub struct Pathfinder {
    pub walls: Vec<Rect>,
    /// Roughly how many cells have been looked at.
    pub work: usize,
    xs: Vec<f64>,
    ys: Vec<f64>,
    /// For the crossings, the lines between them and the cells: twice as fine as the grid.
    blocked: Vec<bool>,
    /// For each crossing, the length of the best way to it and the crossing before.
    ways: Vec<(f64, u32)>,
    open: BinaryHeap<Reverse<(u64, u32)>>,
}

/// So that sides which are meant to line up do.
pub fn rounded(point: Vec2) -> Vec2 {
    Vec2::new((point.x * 1024.0).round() / 1024.0 + 0.0, (point.y * 1024.0).round() / 1024.0 + 0.0)
}

fn is_inside(wall: &Rect, point: Vec2) -> bool {
    wall.min.x < point.x && point.x < wall.max.x && wall.min.y < point.y && point.y < wall.max.y
}

impl Pathfinder {
    /// Whether the straight way enters no wall. It may run along one.
    pub fn is_clear(&mut self, from: Vec2, to: Vec2) -> bool {
        let span = |from: f64, to: f64, low: f64, high: f64| match (
            (low - from) / (to - from),
            (high - from) / (to - from),
        ) {
            _ if from == to && low < from && from < high => (0.0, 1.0),
            _ if from == to => (1.0, 0.0),
            (one, other) => (one.min(other), one.max(other)),
        };
        self.work += self.walls.len() / 8;
        !self.walls.iter().any(|wall| {
            let (x, y) =
                (span(from.x, to.x, wall.min.x, wall.max.x), span(from.y, to.y, wall.min.y, wall.max.y));
            x.0.max(y.0).max(0.0) + 1e-9 < x.1.min(y.1).min(1.0)
        })
    }

    /// Searches within `window`. Nothing if there are too many walls.
    pub fn route(&mut self, window: &Rect, from: Vec2, goal: Vec2) -> Option<Route> {
        let (from, goal) = (self.outside(from), self.outside(goal));
        self.lay_out(window, [from, goal])?;
        let mut node = self.search(self.node_at(from), goal);
        let arrives = self.point(node) == goal;
        while self.ways[node].1 != node as u32 && !self.is_clear(from, self.point(node)) {
            node = self.ways[node].1 as usize;
        }
        Some(Route { next: self.point(node), arrives })
    }

    /// Each place where the whole way turns, and then its end. None if it does not arrive; nothing if there are too
    /// many walls.
    pub fn corners(&mut self, window: &Rect, from: Vec2, goal: Vec2) -> Option<Vec<Vec2>> {
        let (start, goal) = (self.outside(from), self.outside(goal));
        self.lay_out(window, [start, goal])?;
        let end = self.search(self.node_at(start), goal);
        if self.point(end) != goal {
            return Some(Vec::new());
        }
        let before = |&node: &usize| Some(self.ways[node].1 as usize).filter(|&before| before != node);
        let mut way: Vec<Vec2> =
            std::iter::successors(Some(end), before).map(|node| self.point(node)).collect();
        way.reverse();
        let (mut corners, mut here) = (Vec::from_iter((start != from).then_some(start)), start);
        for step in way.windows(2) {
            if step[0] != here && !self.is_clear(here, step[1]) {
                here = step[0];
                corners.push(here);
            }
        }
        corners.push(goal);
        corners.dedup();
        Some(corners)
    }

    /// A free point near this one, if there is one close by.
    fn outside(&self, point: Vec2) -> Vec2 {
        let around = self.walls.iter().filter(|wall| is_inside(wall, point)).copied();
        let sides = around.take(8).flat_map(|Rect { min, max }| {
            let (xs, ys) = ([point.x, min.x, max.x], [point.y, min.y, max.y]);
            xs.into_iter().flat_map(move |x| ys.map(|y| Vec2::new(x, y)))
        });
        let free = sides.filter(|&side| !self.walls.iter().any(|wall| is_inside(wall, side)));
        free.min_by(|&a, &b| (a - point).length().total_cmp(&(b - point).length())).unwrap_or(point)
    }

    fn lay_out(&mut self, window: &Rect, ends: [Vec2; 2]) -> Option<()> {
        let corners = self.walls.iter().flat_map(|wall| [wall.min, wall.max]).chain([window.min, window.max]);
        let lines = |lines: &mut Vec<f64>, part: fn(Vec2) -> f64| {
            lines.clear();
            lines.extend(
                corners.clone().map(part).filter(|line| (part(window.min)..=part(window.max)).contains(line)),
            );
            lines.extend(ends.map(part));
            lines.sort_unstable_by(f64::total_cmp);
            lines.dedup();
        };
        lines(&mut self.xs, |point| point.x);
        lines(&mut self.ys, |point| point.y);
        let (nodes, width) = (self.xs.len().saturating_mul(self.ys.len()), 2 * self.xs.len());
        self.work += self.walls.len();
        if nodes > MOST_NODES {
            return None;
        }
        self.blocked.clear();
        self.blocked.resize(4 * nodes, false);
        let within = |lines: &[f64], low: f64, high: f64| {
            let first = (2 * lines.partition_point(|&line| line <= low)).saturating_sub(1);
            first..(2 * lines.partition_point(|&line| line < high)).max(first)
        };
        for wall in &self.walls {
            let columns = within(&self.xs, wall.min.x, wall.max.x);
            for row in within(&self.ys, wall.min.y, wall.max.y) {
                self.blocked[row * width..][columns.clone()].fill(true);
                self.work += columns.len() / 64;
            }
        }
        self.ways.clear();
        self.ways.resize(nodes, (f64::INFINITY, UNSEEN));
        self.work += nodes / 16;
        Some(())
    }

    fn node_at(&self, point: Vec2) -> usize {
        self.ys.partition_point(|&y| y < point.y) * self.xs.len() + self.xs.partition_point(|&x| x < point.x)
    }

    fn point(&self, node: usize) -> Vec2 {
        Vec2::new(self.xs[node % self.xs.len()], self.ys[node / self.xs.len()])
    }

    /// A*. Gives the crossing that it has found nearest to the goal.
    fn search(&mut self, start: usize, goal: Vec2) -> usize {
        let (columns, rows) = (self.xs.len(), self.ys.len());
        let mut nearest = (f64::INFINITY, start);
        self.ways[start] = (0.0, start as u32);
        self.open.clear();
        self.open.push(Reverse((u64::MIN, start as u32)));
        while let Some(Reverse((estimate, node))) = self.open.pop().filter(|_| nearest.0 > 0.0) {
            let (node, here, gone) = (node as usize, self.point(node as usize), self.ways[node as usize].0);
            let left = (goal - here).length();
            // A better way to it has been followed up already.
            if estimate > (gone + left).to_bits() {
                continue;
            }
            if left < nearest.0 {
                nearest = (left, node);
            }
            self.work += 1;
            let (column, row) = (node % columns, node / columns);
            for y in row.saturating_sub(1)..rows.min(row + 2) {
                for x in column.saturating_sub(1)..columns.min(column + 2) {
                    let (next, there) = (y * columns + x, Vec2::new(self.xs[x], self.ys[y]));
                    let length = gone + (there - here).length();
                    if length < self.ways[next].0 - 1e-9
                        && !self.blocked[(row + y) * 2 * columns + column + x]
                    {
                        self.ways[next] = (length, node as u32);
                        // Lengths are not negative, so their bits sort as they do.
                        self.open.push(Reverse(((length + (goal - there).length()).to_bits(), next as u32)));
                    }
                }
            }
        }
        nearest.1
    }
}
