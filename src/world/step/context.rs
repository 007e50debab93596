//! What a step sees of the world.

use std::fmt;
use std::ops::{Deref, DerefMut};

use crate::math::Vec2;
use crate::scene::Target;
use crate::script::{Access, Declaration, Expr, Failure, Value, choose};
use crate::source::Span;
use crate::world::eval::{Evaluator, FrameId, LocalStore, Location, Variables};
use crate::world::simulation::Simulation;
use crate::world::stage::{Slot, Subjects};
use crate::world::who::{Who, is_list_of_several};

/// A step's view of its actor and of the time.
pub struct Context<'a> {
    pub(crate) sim: &'a mut Simulation,
    variables: &'a mut Variables,
    locals: &'a mut LocalStore,
    /// The actor that the step acts on.
    pub(crate) slot: Slot,
    frame: FrameId,
    pub(crate) time: f64,
    pub(crate) delta: f64,
}

impl<'a> Context<'a> {
    /// The context of the step in a frame, before any time has passed.
    #[inline(always)]
    pub(crate) fn new(evaluator: &'a mut Evaluator<'_>, slot: Slot, frame: FrameId) -> Self {
        let Evaluator { sim, variables, locals } = evaluator;
        Self { sim, variables, locals, slot, frame, time: 0.0, delta: 0.0 }
    }

    #[inline(always)]
    pub(crate) fn evaluator(&mut self) -> Evaluator<'_> {
        Evaluator { sim: self.sim, variables: self.variables, locals: self.locals }
    }

    /// Seconds from the step's start to the end of the time that is passing now.
    #[inline(always)]
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The seconds that are passing now.
    #[inline(always)]
    pub fn delta(&self) -> f64 {
        self.delta
    }

    /// The actor's `x` and `y`.
    #[inline]
    pub fn position(&self) -> Vec2 {
        self.sim.stage.actors.position.get(self.slot)
    }

    /// The actor's `speed`.
    #[inline]
    pub fn speed(&self) -> f64 {
        self.sim.stage.actors.speed.get(self.slot)
    }

    /// The unit vector in which the actor heads.
    pub fn direction(&self) -> Vec2 {
        self.sim.stage.direction(self.slot)
    }

    /// The next number of the actor's own random stream, from 0 up to 1.
    pub fn random(&mut self) -> f64 {
        self.sim.stage.random(self.slot)
    }

    /// The actor's var, else the global, else the actor's key of this name, if that is a number.
    pub fn get(&mut self, name: &str) -> Option<f64> {
        let location = self.variables.location_named(&self.sim.stage, self.slot, name)?;
        self.evaluator().fetch(location).ok()?.as_number()
    }

    /// Gives a number to what [`Self::get`] reads. It fails where a script's `set` would.
    pub fn set(&mut self, name: &str, number: f64) -> Result<(), Failure> {
        let Some(location) = self.variables.location_named(&self.sim.stage, self.slot, name) else {
            let help = format!("declare it with `var.{name} = 0` or under `[vars]`");
            return Err(Failure::new(format!("this step needs a var called `{name}`"), help));
        };
        if matches!(location.target, Target::Key(key) if key.declaration().access == Access::Fixed) {
            let message = format!("`{name}` cannot change while the game runs");
            return Err(Failure::new(message, "give it its value in the file"));
        }
        self.evaluator().store(location, Value::finite(number)?, Span::default())
    }

    pub(crate) fn frame(&self) -> FrameId {
        self.frame
    }

    /// Holds a value that is too large for the step's state, until the step ends.
    pub(crate) fn keep(&mut self, value: Value) {
        self.locals.keep(self.frame, value);
    }

    pub(crate) fn kept(&self) -> &Value {
        self.locals.kept(self.frame)
    }

    /// The nearest of the actors and points in the list that the step keeps.
    pub(crate) fn nearest_kept(&mut self) -> Result<Who, Failure> {
        let (slot, list) = (self.slot, self.kept().clone());
        self.evaluator().one_of_several(slot, &list)
    }
}

/// A step's arguments as it starts. It is a [`Context`] too.
///
/// An argument is asked for by its parameter's first name. A name that was not declared gives zero or nothing.
pub struct Start<'a> {
    pub(crate) context: Context<'a>,
    pub(crate) declaration: &'a Declaration,
    /// One for each parameter; `none` where nothing was given.
    pub(crate) arguments: &'a [Value],
    /// The same before they were evaluated.
    pub(crate) written: &'a [Option<Expr>],
    /// The argument that is a key or var, if the step has one.
    pub(crate) location: Option<Location>,
    /// The actor whose script this is.
    pub(crate) owner: Slot,
    pub(crate) span: Span,
    pub(crate) length: Option<f64>,
}

impl<'a> Start<'a> {
    /// The argument for the parameter with this first name, or its default.
    #[inline]
    pub(crate) fn value(&self, name: &str) -> &'a Value {
        self.declaration.position(name).map_or(&Value::None, |at| &self.arguments[at])
    }

    /// The number for a parameter, if one was given.
    #[inline]
    pub(crate) fn given(&self, name: &str) -> Option<f64> {
        self.value(name).as_number()
    }

    /// The argument for a parameter that was declared with [`Declaration::number`].
    #[inline]
    pub fn number(&self, name: &str) -> f64 {
        self.given(name).unwrap_or(0.0)
    }

    /// The argument for a parameter that was declared with [`Declaration::vector`].
    pub fn vector(&self, name: &str) -> Vec2 {
        self.value(name).as_vector().unwrap_or_default()
    }

    /// The argument for a parameter that was declared with [`Declaration::text`].
    pub fn text(&self, name: &str) -> &'a str {
        self.value(name).as_text().unwrap_or_default()
    }

    /// Which of its parameter's words an argument is.
    pub(crate) fn choice(&self, name: &str) -> Option<usize> {
        choose(
            self.declaration.parameters[self.declaration.position(name)?].kind.words(),
            self.value(name).as_text()?,
        )
    }

    /// The one actor or point that an argument means. A list is kept instead, for [`Context::nearest_kept`].
    pub(crate) fn who_to_follow(&mut self, name: &str) -> Result<Option<Who>, Failure> {
        let value = self.value(name);
        if !is_list_of_several(value) {
            return Who::of(value).map(Some);
        }
        self.keep(value.clone());
        Ok(None)
    }

    /// Whether the author wrote an argument, even one that has turned out `none`.
    pub(crate) fn is_given(&self, name: &str) -> bool {
        self.declaration.position(name).is_some_and(|at| self.written[at].is_some())
    }

    /// All the actors that an argument means; the step's own if it was not given.
    pub(crate) fn subjects(&mut self, name: &str) -> Result<Subjects, Failure> {
        if !self.is_given(name) {
            return Ok(Subjects::from_slice(&[self.sim.stage.actors.id(self.slot)]));
        }
        let (who, owner) = (self.value(name), self.owner);
        let sim = &mut *self.context.sim;
        sim.stage.subjects(&mut sim.budget, owner, who)
    }

    /// Says how many seconds the step lasts. An author's `for=` wins, and an endless step pays no heed.
    pub fn lasts(&mut self, seconds: f64) {
        self.length = Some(seconds);
    }
}

impl<'a> Deref for Start<'a> {
    type Target = Context<'a>;

    fn deref(&self) -> &Context<'a> {
        &self.context
    }
}

impl DerefMut for Start<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.context
    }
}

impl fmt::Debug for Context<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Context")
            .field("time", &self.time)
            .field("delta", &self.delta)
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for Start<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Start").field("step", &self.declaration.names.first()).finish_non_exhaustive()
    }
}
