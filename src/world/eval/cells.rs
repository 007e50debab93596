//! `level[3, 4]`, `cell_at` and `cell_position`.

use super::Evaluator;
use super::scope::Scope;
use crate::assets::Cell;
use crate::math::{Affine, Vec2};
use crate::scene::{Key, Level, Target};
use crate::script::{ActorId, Expr, Failure, Value};
use crate::world::maps::Spot;
use crate::world::stage::{Slot, Stage};
use crate::world::who::Who;

fn level_of(stage: &Stage, slot: Slot) -> Result<&Level, Failure> {
    stage.level(slot).ok_or_else(|| {
        let message = format!("`{}` has no `map`, and so no cells", stage.definition(slot).word.text);
        Failure::new(message, "name the actor that shows the map, as in `level[3, 4]`")
    })
}

/// A fraction belongs to the cell that it is in.
fn cell_of(column: f64, row: f64) -> Cell {
    let whole = |number: f64| (number + 1e-9).floor().clamp(-1e9, 1e9) as i32;
    Cell::new(whole(column), whole(row))
}

/// What is between the brackets: a column and a row, and perhaps a layer's name.
fn spot_of(level: &Level, index: &Value) -> Result<Spot, Failure> {
    let (place, layer) = match index.items() {
        [place @ .., Value::Text(layer)] => (Value::tuple(place)?, Some(layer)),
        _ => (index.clone(), None),
    };
    let place =
        place.as_vector().or_else(|| place.items().first().filter(|_| place.items().len() == 1)?.as_vector());
    let place =
        place.ok_or_else(|| Failure::expected("a column and a row", index, "write it like `level[3, 4]`"))?;
    Ok(Spot {
        cell: cell_of(place.x, place.y),
        layer: layer.map(|name| level.layer_called(name)).transpose()?,
    })
}

impl Evaluator<'_> {
    /// What a map holds in a cell.
    pub fn read_cell(&mut self, map: ActorId, index: &Value) -> Result<Value, Failure> {
        let stage = &self.sim.stage;
        let level = level_of(stage, stage.actors.find(map).ok_or_else(Failure::absent)?)?;
        Ok(self.sim.maps.read_cell(map, level, spot_of(level, index)?))
    }

    pub fn write_cell(&mut self, map: ActorId, index: &Value, value: &Value) -> Result<(), Failure> {
        let (scene, sim) = (self.sim.stage.scene.clone(), &mut *self.sim);
        let slot = sim.stage.actors.find(map).ok_or_else(Failure::absent)?;
        level_of(&sim.stage, slot)?;
        let Some(level) = scene.maps.of(sim.stage.actors.definition.get(slot)) else { return Ok(()) };
        let (spot, tile) = (spot_of(level, index)?, level.tile_called(value)?);
        sim.maps.write_cell(&mut sim.stage, &mut sim.budget, (map, level), spot, tile)
    }

    pub(super) fn cell_at(&mut self, arguments: &[Expr], scope: &Scope<'_>) -> Result<Value, Failure> {
        let (slot, to_stage) = self.map_argument(&arguments[0], scope)?;
        let (point, _) = self.end(&arguments[1], scope)?.ok_or_else(Failure::absent)?;
        let back = to_stage.inverse().ok_or_else(Failure::not_finite)?;
        // A point on the line between two cells is in the later one, however a scale has rounded it.
        let point = back.point(point) + Vec2::ONE * 1e-9;
        let Cell { column, row } = level_of(&self.sim.stage, slot)?.map.grid.cell_at(point);
        Ok(Value::Vector(Vec2::new(column.into(), row.into())))
    }

    pub(super) fn cell_position(&mut self, arguments: &[Expr], scope: &Scope<'_>) -> Result<Value, Failure> {
        let (slot, to_stage) = self.map_argument(&arguments[0], scope)?;
        let place = self.with_values(&arguments[1..], scope, |_, values| match values {
            [place] => place.as_vector().ok_or_else(|| {
                Failure::expected("a column and a row", place, "write it like `cell_position(level, 3, 4)`")
            }),
            _ => Ok(Vec2::new(values[0].number()?, values[1].number()?)),
        })?;
        let grid = &level_of(&self.sim.stage, slot)?.map.grid;
        Value::vector(to_stage.point(grid.rect(cell_of(place.x, place.y)).centre()))
    }

    /// The actor that shows a map, active or not, and the transform from the map's pixels to the stage.
    fn map_argument(&mut self, expr: &Expr, scope: &Scope<'_>) -> Result<(Slot, Affine), Failure> {
        let value = self.eval(expr, scope)?;
        let slot = match Who::of(&value)? {
            Who::Point(_) => return Err(Failure::expected("a map", &value, "name the actor that shows it")),
            who => match (self.sim.stage.find(&mut self.sim.budget, scope.me, who)?, who) {
                (None, Who::Named(name)) => self.sim.stage.named(scope.me, name),
                (found, _) => found,
            },
        };
        let slot = slot.ok_or_else(Failure::absent)?;
        self.settled_position(slot)?;
        if !self.variables.computing.is_empty() {
            for key in [Key::Scale, Key::Rotation, Key::Flip, Key::Anchor] {
                self.compute_pending(slot, Target::Key(key))?;
            }
        }
        let stage = &self.sim.stage;
        Ok((slot, stage.transform(slot) * stage.map_origin(slot, level_of(stage, slot)?)))
    }
}
