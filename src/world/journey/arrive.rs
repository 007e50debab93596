//! Begins a world with what earlier ones have left. Whatever no longer fits the scene is passed over.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Persistence;
use super::record::{Luggage, Party, Record, Spawned, Stage, Values, fingerprint};
use crate::math::Vec2;
use crate::scene::{Key, Scene, Target};
use crate::script::{Access, Holder, Value};
use crate::source::{Name, NameMap, Span};
use crate::syntax::Word;
use crate::world::animation::Playing;
use crate::world::life::lost_mark;
use crate::world::runner::{Errand, Underway};
use crate::world::{Global, NONE, ROOT, Slot, Steps, World, flag};

/// All that a scene is entered with.
#[derive(Clone, Default)]
pub struct Arrival {
    pub luggage: Luggage,
    /// The travellers' running scripts, which a save does not hold.
    pub underway: Option<Underway>,
    /// The scene's own lasting actors, as they were left.
    pub remains: Arc<Party>,
    /// Where the travellers are put.
    pub at: Option<Arc<str>>,
    /// Whether it comes from a save, and so puts everyone back just where they were.
    pub is_load: bool,
    /// The game's ticks and seconds so far.
    pub before: (u64, f64),
}

/// The part of an arrival that waits until all keys have their values.
#[derive(Default)]
pub struct Settling {
    /// The travellers that a map has a place for.
    spots: Vec<(Slot, Vec2)>,
    /// The actors whose keys and vars were restored, and the gifts that each is left with.
    restored: Vec<(Slot, Vec<Target>)>,
    /// The actors whose scripts begin again.
    resuming: Vec<(Slot, Option<Errand>)>,
    clips: Vec<(Slot, Playing)>,
    /// The actors that are as an earlier world has left them, and not new.
    known: BTreeSet<Slot>,
}

/// Actors by their paths.
#[derive(Default)]
struct Directory(NameMap<Slot>);

impl Directory {
    fn get(&self, path: &str) -> Option<Slot> {
        self.0.get(&Name::new(path)).copied()
    }

    fn add(&mut self, world: &World, top: Slot) {
        self.0.extend(world.actors.subtree(top).map(|slot| (Name::new(&world.address(slot)), slot)));
    }
}

impl World {
    /// A scene at its tick 0, entered with what an arrival brings. `saved` names the slots that hold a save.
    pub fn enter(scene: Arc<Scene>, steps: &Steps, seed: u64, arrival: &Arrival, saved: Vec<Name>) -> Self {
        let mut world = Self::empty(scene, steps, seed);
        (world.journey.before, world.journey.saved) = (arrival.before, saved);
        world.actors.first_generation = arrival.underway.as_ref().map_or(0, Underway::next_generation);
        // A `count` may need the globals. Those that hold actors are given again once there are any.
        world.restore_globals(&arrival.luggage.vars, &Directory::default());
        world.set_stage();
        world.begin(arrival);
        world
    }

    /// The running scripts of the travellers, if there are any.
    pub fn underway(&self) -> Option<Underway> {
        let travellers = self.lasting(Persistence::Game);
        (!travellers.is_empty()).then(|| self.lift_scripts(&travellers))
    }

    /// Comes when all actors are there, and before their keys are worked out.
    pub(in crate::world) fn restore(&mut self, arrival: &Arrival) -> Settling {
        let may_name_actors =
            arrival.luggage.vars.values().any(|value| value.is_object() || value.is_array());
        if arrival.luggage.travellers.is_empty() && arrival.remains.is_empty() && !may_name_actors {
            return Settling::default();
        }
        let mut directory = Directory::default();
        directory.add(self, ROOT);
        let parties =
            [(&*arrival.remains, Persistence::Scene), (&arrival.luggage.travellers, Persistence::Game)];
        let mut found: Vec<(Slot, &Record)> = Vec::new();
        for record in parties.iter().flat_map(|(party, _)| &party.actors) {
            let known = directory.get(&record.path).filter(|&slot| slot != ROOT);
            let made = || self.make_again(record.copy.as_ref()?, &directory);
            let Some(slot) = known.or_else(made) else { continue };
            if known.is_none() {
                directory.add(self, slot);
                directory.0.insert(Name::new(&record.path), slot);
            }
            found.push((slot, record));
        }
        for (party, lasting) in parties {
            party.gone.iter().for_each(|path| self.remove_again(path, lasting, &mut directory));
        }
        found.retain(|&(slot, _)| self.actors.is(slot, flag::ALIVE));
        self.restore_globals(&arrival.luggage.vars, &directory);
        let mut settling = Settling::default();
        for &(slot, record) in &found {
            let is_placed = self.actors.gifts.at(slot).contains(&Target::Key(Key::Position));
            settling.spots.extend(is_placed.then(|| (slot, self.actors.position.get(slot))));
            let spawned = record.copy.iter().flat_map(|copy| &copy.gifts).filter_map(|it| self.target_of(it));
            let mut gifts: Vec<Target> = self.actors.gifts.at(slot).iter().copied().chain(spawned).collect();
            gifts.sort_unstable();
            gifts.dedup();
            settling.restored.push((slot, gifts));
            self.restore_values(slot, record, &directory);
            self.restore_outfit(slot, record);
            self.restore_progress(slot, record);
            settling.clips.extend(record.clip.clone().map(|clip| (slot, clip)));
            settling.known.insert(slot);
        }
        let carried = arrival
            .underway
            .as_ref()
            .map(|scripts| self.set_down_scripts(scripts, &|path| directory.get(path)));
        for (slot, record) in found {
            let errand =
                record.script.as_ref().and_then(|given| self.errand_of(given, &|path| directory.get(path)));
            let resumes = match carried.as_ref().and_then(|carried| carried.get(&slot)) {
                // A traveller whose script cannot go on takes up the one that this scene gives it.
                Some(goes_on) => (!goes_on && record.stage != Stage::Waiting)
                    .then(|| errand.filter(|_| self.definition(slot).script.is_none())),
                None => (record.stage == Stage::Started || errand.is_some()).then_some(errand),
            };
            settling.resuming.extend(resumes.map(|errand| (slot, errand)));
        }
        settling
    }

    fn restore_globals(&mut self, vars: &Values, directory: &Directory) {
        for (name, json) in vars {
            let Some(value) = self.value_of(json, &|path| directory.get(path)) else { continue };
            let word = Word::new(name, Span::default());
            let place = *self.global_places.entry(word.name).or_insert(self.globals.len());
            match self.globals.get_mut(place) {
                Some(global) => (global.value, global.is_pending) = (value, false),
                None => self.globals.push(Global { word, value, is_pending: false }),
            }
        }
    }

    fn target_of(&self, spelling: &str) -> Option<Target> {
        Some(match spelling.split_once('.') {
            Some(("var", name)) => Target::Var(Name::new(name)),
            Some(("wear", name)) => Target::Wear(Name::new(name)),
            _ => Target::Key(self.scene.vocabulary.key(Name::new(spelling))?.0.into()),
        })
    }

    /// Spawns a copy under its old number. It goes on the stage if its parent is not here.
    fn make_again(&mut self, copy: &Spawned, directory: &Directory) -> Option<Slot> {
        let path = copy.of.iter().fold(Name::default(), |path, name| path.child(Name::new(name)));
        let definition = *self.scene.by_path.get(&path).filter(|_| !copy.of.is_empty())?;
        let parent = directory.get(&copy.parent).unwrap_or(ROOT);
        self.check_room(parent, 1).ok()?;
        let slot = self.make_copy(definition, parent, Some(copy.index));
        self.actors.copy.set(slot, copy.number.min(NONE - 2));
        self.note_declared(slot);
        self.populate(slot);
        Some(slot)
    }

    /// Takes away an actor that was destroyed on an earlier visit, with no `destroy` event.
    fn remove_again(&mut self, path: &str, lasting: Persistence, directory: &mut Directory) {
        let slot = directory.get(path).filter(|&slot| slot != ROOT);

        let Some(top) = slot.filter(|&slot| self.actors.is(slot, flag::ALIVE)) else {
            return self.journey.gone.extend((lasting == Persistence::Scene).then(|| (path.into(), lasting)));
        };
        self.journey.gone.push((path.into(), lasting));
        let mark = lost_mark(self.definition(top).word.name, self.actors.index.get(top));
        self.actors.lost.at_mut(self.actors.parent.get(top)).push(mark);
        for slot in self.actors.subtree(top) {
            directory.0.remove(&Name::new(&self.address(slot)));
            self.weight -= self.scene.definition(self.actors.definition.get(slot)).weight();
            self.overflow.retain(|(own, _)| *own != slot);
        }
        self.actors.detach(top);
        self.release(top);
    }

    /// Each value counts as a gift for now, so that the declared one does not replace it.
    fn restore_values(&mut self, slot: Slot, record: &Record, directory: &Directory) {
        let scene = self.scene.clone();
        let key = |name: &str| {
            let (key, declaration) = scene.vocabulary.key(Name::new(name))?;
            (declaration.access == Access::Free && declaration.holder != Holder::Stage).then(|| key.into())
        };
        let keys = record.keys.iter().filter_map(|(name, json)| Some((Target::Key(key(name)?), json)));
        let vars = record.vars.iter().map(|(name, json)| (Target::Var(Name::new(name)), json));
        for (target, json) in keys.chain(vars) {
            let span = self.definition(slot).word.span;
            let is_given = match (target, self.value_of(json, &|path| directory.get(path))) {
                (_, None) => false,
                (Target::Key(key), Some(Value::None)) => {
                    if key.is_column() || self.write(slot, target, Value::None, span).is_err() {
                        self.unset_key(slot, key);
                    }
                    true
                }
                (_, Some(value)) => self.write(slot, target, value, span).is_ok(),
            };
            self.actors.gifts.at_mut(slot).extend(is_given.then_some(target));
        }
    }

    fn restore_outfit(&mut self, slot: Slot, record: &Record) {
        for (text, item) in &record.outfit {
            let (name, span) = (Name::new(text), self.definition(slot).word.span);
            let item = item.as_str().map_or(Value::None, |item| Value::Text(item.into()));
            self.budget.begin_run();
            if self.wear(slot, name, text, &item, span).is_ok() {
                self.actors.gifts.at_mut(slot).push(Target::Wear(name));
            }
        }
    }

    fn restore_progress(&mut self, slot: Slot, record: &Record) {
        self.actors.mark(slot, flag::STARTED, record.stage != Stage::Waiting);
        self.actors.draws.set(slot, record.draws.into());
        if !record.holding.is_empty() {
            let holds = |id: Name| record.holding.contains(&fingerprint(id));
            let handlers = self.scene.handlers_of(self.actors.definition.get(slot));
            *self.actors.memory.at_mut(slot) = handlers.map(|handler| f64::from(holds(handler.id))).collect();
        }
    }

    /// Puts the travellers in their place, and lets restored actors take up their scripts.
    pub(in crate::world) fn complete_arrival(&mut self, arrival: &Arrival, settling: Settling) {
        settling.restored.into_iter().for_each(|(slot, gifts)| *self.actors.gifts.at_mut(slot) = gifts);
        let door = arrival.at.as_ref().and_then(|at| self.place_named(at));
        settling.clips.iter().for_each(|(slot, clip)| self.play_on(*slot, clip));
        // One that this scene declares, and that has not come from another, is put at the door all the same.
        let has_any = door.is_some() || !settling.known.is_empty();
        let travellers = if has_any { self.lasting(Persistence::Game) } else { Vec::new() };
        for slot in travellers.into_iter().filter(|slot| door.is_some() || settling.known.contains(slot)) {
            let is_carried = self.persistence(self.actors.parent.get(slot)) == Some(Persistence::Game);
            self.note_arrival(slot);
            if is_carried || self.key(slot, Key::Fixed).is_true() {
                continue;
            }
            let spot = || settling.spots.iter().find(|(own, _)| *own == slot).map(|&(_, spot)| spot);
            let place = door.map(|door| self.to_parent(slot, door)).or_else(spot);
            if let Some(place) = place.filter(|place| place.is_finite() && !arrival.is_load) {
                self.actors.position.set(slot, place);
            }
        }
        if has_any {
            self.reorder();
        }
        settling.resuming.into_iter().for_each(|(slot, errand)| self.begin_again(slot, errand));
    }

    /// The point of the stage that `at` means: an actor by its name, path or tag, or `(x, y)`.
    pub fn place_named(&self, at: &str) -> Option<Vec2> {
        let plain = crate::source::fold(at);
        let number = |text: &str| text.trim_matches(['(', ')', ' ']).parse::<f64>().ok();
        if let Some(point) = plain.split_once(',').and_then(|(x, y)| Some(Vec2::new(number(x)?, number(y)?)))
        {
            return Some(point);
        }
        let (name, all) = (Name::new(at), || self.actors.subtree(ROOT).skip(1));
        let named = self.scene.resolve(crate::scene::STAGE, at).and_then(|id| self.instance(id));
        let tagged = || all().find(|&slot| self.has_tag(slot, name) && self.is_present(slot));
        let by_path = || all().find(|&slot| Name::new(&self.path(slot)) == name);
        let placed = self.placed_as(name).and_then(|id| self.actors.find(id));
        let slot = placed.or(named.filter(|&slot| self.is_present(slot))).or_else(tagged);
        let place = |slot: Slot| match self.persistence(slot) {
            // A traveller's name means the place that this scene declares for it.
            Some(Persistence::Game) => self.parent_transform(slot).point(self.actors.home.get(slot)),
            _ => self.world_position(slot),
        };
        slot.map(place).or_else(|| self.landmark(name)).or_else(|| named.or_else(by_path).map(place))
    }
}
