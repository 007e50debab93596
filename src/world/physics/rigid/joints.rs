//! The hinges, springs and ropes that a rigid body's `joint` names.

use std::collections::BTreeMap;

use rapier2d::prelude::*;

use super::members::Members;
use super::solver::{Solver, real, vector};
use crate::math::Vec2;
use crate::scene::Key;
use crate::script::{ActorId, Joint, JointKind, Value};
use crate::world::budget::Budget;
use crate::world::stage::{ROOT, Slot, Stage};
use crate::world::who::Who;

/// How hard a motor tries to reach its speed.
const MOTOR_GAIN: f32 = 50.0;

/// By the actor that has the key, and the joint's place in it.
#[derive(Clone, Default)]
pub struct Joints(BTreeMap<(ActorId, usize), Link>);

#[derive(Clone)]
struct Link {
    joint: Joint,
    /// Once it is found it is kept, so a joint does not leap to a namesake when its other end is destroyed.
    other: Option<ActorId>,
    /// Measured when the two ends first meet, and kept through changes of the joint's other arguments.
    fixing: Option<Fixing>,
    handle: Option<ImpulseJointHandle>,
    /// Whether `handle` is of an earlier `joint`.
    is_outdated: bool,
    is_wanted: bool,
}

/// Where a joint holds its two bodies, in their own coordinates, and how far apart those points were.
#[derive(Clone, Copy)]
struct Fixing {
    own: Vector,
    other: Vector,
    distance: f32,
}

impl Joints {
    /// Reads the keys of the rigid bodies, and finds the actors that they name.
    pub fn find_ends(&mut self, stage: &mut Stage, budget: &mut Budget, bodies: &[Slot]) {
        self.0.values_mut().for_each(|link| link.is_wanted = false);
        for &slot in bodies {
            let Some(joints) = stage.shared_keys(slot).get(Key::Joint).cloned() else { continue };
            for (nth, joint) in Value::items(&joints).iter().filter_map(Joint::of).enumerate() {
                let link =
                    self.0.entry((stage.actors.id(slot), nth)).or_insert_with(|| Link::new(joint.clone()));
                link.take(joint);
                if link.other.is_none() && stage.is_under_way(slot) {
                    budget.begin_run();
                    let found = Who::of(&link.joint.other).and_then(|who| match who {
                        Who::Point(_) => Ok(Some(ROOT)),
                        _ => stage.find(budget, slot, who),
                    });
                    link.other = found
                        .ok()
                        .flatten()
                        .filter(|&other| other != slot)
                        .map(|other| stage.actors.id(other));
                }
            }
        }
    }

    pub fn other_ends(&self) -> impl Iterator<Item = ActorId> {
        self.0.values().filter(|link| link.is_wanted).filter_map(|link| link.other)
    }

    pub fn update(&mut self, solver: &mut Solver, stage: &Stage, members: &Members) {
        self.0.retain(|&(own, _), link| {
            if !link.is_wanted || std::mem::take(&mut link.is_outdated) {
                link.handle.take().map(|handle| solver.joints.remove(handle, true));
            }
            // Rapier drops a joint with either of its bodies, as when one is deactivated for a while.
            let is_missing = link.handle.is_none_or(|handle| solver.joints.get(handle).is_none());
            if link.is_wanted && is_missing {
                link.handle = link.join(solver, stage, members, own);
            }
            link.is_wanted
        });
    }
}

impl Link {
    fn new(joint: Joint) -> Self {
        Self { joint, other: None, fixing: None, handle: None, is_outdated: false, is_wanted: true }
    }

    fn take(&mut self, joint: Joint) {
        self.is_wanted = true;
        if joint != self.joint {
            if (joint.kind, &joint.other, joint.at) != (self.joint.kind, &self.joint.other, self.joint.at) {
                (self.other, self.fixing) = (None, None);
            }
            (self.joint, self.is_outdated) = (joint, true);
        }
    }

    fn join(
        &mut self,
        solver: &mut Solver,
        stage: &Stage,
        members: &Members,
        own: ActorId,
    ) -> Option<ImpulseJointHandle> {
        let other = self.other?;
        let (own_body, other_body) = (members.body(own)?, members.body(other)?);
        let Fixing { own, other, distance } = *self.fixing.get_or_insert_with(|| {
            let (here, there) = points(stage, &self.joint, own.slot, other.slot);
            let local = |body: RigidBodyHandle, point: Vec2| {
                solver.bodies[body].position().inverse_transform_point(vector(point))
            };
            Fixing {
                own: local(own_body, here),
                other: local(other_body, there),
                distance: real((there - here).length()),
            }
        });
        let Joint { kind, length, stiffness, speed, .. } = self.joint;
        let length = length.map_or(distance, real).max(0.01);
        let mut data: GenericJoint = match kind {
            JointKind::Hinge => {
                let hinge = RevoluteJointBuilder::new().contacts_enabled(false);
                speed.map_or(hinge, |speed| hinge.motor_velocity(real(speed.to_radians()), MOTOR_GAIN)).into()
            }
            // The damping is a tenth of what would stop a mass of 1 from swinging at all.
            JointKind::Spring => {
                SpringJointBuilder::new(length, real(stiffness), real(0.2 * stiffness.sqrt())).into()
            }
            JointKind::Rope => RopeJointBuilder::new(length).into(),
        };
        data.set_local_anchor1(other).set_local_anchor2(own);
        Some(solver.joints.insert(other_body, own_body, data, true))
    }
}

/// The two points of the stage that a joint holds, as they were when this tick began.
fn points(stage: &Stage, joint: &Joint, own: Slot, other: Slot) -> (Vec2, Vec2) {
    let here = stage.transform(own).point(joint.at.unwrap_or_default()) - stage.motion(own);
    let there = match joint.other.as_vector() {
        Some(point) => point,
        None if other == ROOT => here,
        None => stage.world_position(other) - stage.motion(other),
    };
    if joint.kind != JointKind::Hinge {
        return (here, there);
    }
    // A wheel turns about its own middle, and a door or a pendulum about what it hangs from.
    let lies_on_it =
        other != ROOT && stage.bounds(own).touches(&stage.bounds(other)) && !stage.covers(own, there);
    if joint.at.is_some() || lies_on_it { (here, here) } else { (there, there) }
}
