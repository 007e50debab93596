//! Which sections take part in the game, and which of them an expression may mean.

use smallvec::{SmallVec, smallvec};

use super::visits::{Context, MOST_SAMPLES};
use crate::scene::outline::Outline;
use crate::scene::{DefId, Key, STAGE, Scene, Target};
use crate::script::{EventKind, Expr, Form, Op, Special, Value};
use crate::source::{Name, NameMap};

/// Some sections. `None` among them stands for any that only the running game knows.
pub type Candidates = SmallVec<[Option<DefId>; 2]>;

/// The sections of a scene, as actors.
pub struct Actors<'a> {
    scene: &'a Scene,
    roles: Vec<Role>,
    /// The first few sections with each tag, and then `None` if there are more.
    tagged: NameMap<Candidates>,
    /// Whether any `spawn` gives its copy another parent than the prototype has.
    has_adoptions: bool,
    /// Whether any step sets a `parent`.
    has_moves: bool,
}

/// What a section is there for.
#[derive(Clone, Copy, Default)]
pub struct Role {
    /// It, or a section above it, has `active = false`.
    pub is_inactive: bool,
    /// `spawn` or a map makes copies of it, or of a section above it.
    pub is_copied: bool,
    /// It is only there to be inherited from.
    pub is_abstract: bool,
    /// It is certain to be running when the scene starts, just as it is declared.
    pub starts: bool,
}

fn sets_parent(op: &Op) -> bool {
    let key_of = |place: &Expr| match &place.form {
        Form::Key(key) => Some(Key::from(*key)),
        Form::Field(_, field) => field.key.map(Key::from),
        _ => None,
    };
    matches!(op, Op::Set(changes) if changes.iter().any(|(place, _)| key_of(place) == Some(Key::Parent)))
}

impl<'a> Actors<'a> {
    pub fn new(scene: &'a Scene, outline: &Outline) -> Self {
        let spawns = || {
            let nodes = scene.code.nodes.iter();
            nodes.filter_map(|node| if let Op::Spawn(spawn) = &node.op { Some(spawn) } else { None })
        };
        let spawned =
            spawns().filter_map(|spawn| spawn.prototype.as_constant()?.as_text()?.rsplit('.').next());
        let placed = scene.maps.iter().flat_map(|(_, level)| &level.placements);
        let placed = placed.map(|placement| scene.definition(placement.prototype).word.name);
        let copied: NameMap<()> = spawned.map(Name::new).chain(placed).map(|name| (name, ())).collect();
        let has_heirs = outline.has_heirs();

        let mut actors = Self {
            scene,
            roles: vec![Role { starts: true, ..Role::default() }],
            tagged: NameMap::default(),
            has_adoptions: spawns().any(|spawn| spawn.parent.is_some()),
            has_moves: scene.code.nodes.iter().any(|node| sets_parent(&node.op)),
        };
        for (id, definition) in (0..).zip(&scene.definitions).skip(1) {
            let mut role = actors.role(definition.parent);
            role.is_copied |= copied.contains_key(&definition.word.name);
            role.starts &= !role.is_copied && !scene.travellers.has_imported(definition.path);
            if let Some(count) = definition.count {
                let count = scene.binding(count).expr.as_constant().and_then(Value::as_number);
                role.starts &= count.is_some_and(|count| count >= 1.0);
            }
            role.starts &= definition.list.is_none();
            let mut tags: &[Value] = &[];
            for line in definition.bindings().map(|line| scene.binding(line)) {
                let value = line.expr.as_constant();
                match line.target {
                    Target::Key(Key::Active) => {
                        role.is_inactive |= value == Some(&Value::Flag(false));
                        role.starts &= value == Some(&Value::Flag(true));
                    }
                    Target::Key(Key::Paused | Key::Persistent) => role.starts = false,
                    Target::Key(Key::Tags) => tags = value.map_or(&[][..], Value::items),
                    _ => {}
                }
            }
            role.is_abstract = role.is_inactive && has_heirs[id as usize] && !role.is_copied;
            actors.roles.push(role);
            if !role.is_abstract {
                let tags = tags.iter().filter_map(Value::as_text).map(Name::new);
                definition.name_tags.iter().copied().chain(tags).for_each(|tag| actors.add_tag(tag, id));
            }
        }
        actors
    }

    fn add_tag(&mut self, tag: Name, id: DefId) {
        let list = self.tagged.entry(tag).or_default();
        if list.len() <= MOST_SAMPLES {
            list.push((list.len() < MOST_SAMPLES).then_some(id));
        }
    }

    pub fn role(&self, id: DefId) -> Role {
        self.roles[id as usize]
    }

    /// The stage, and the sections that are more than something to inherit from.
    pub fn all(&self) -> impl Iterator<Item = DefId> {
        (0..self.roles.len() as DefId).filter(|&id| !self.role(id).is_abstract)
    }

    /// The sections that are declared with a tag.
    pub fn with_tag(&self, tag: Name) -> Candidates {
        self.tagged.get(&tag).cloned().unwrap_or(smallvec![None])
    }

    /// Whom an expression means: the `who` of a step, or what stands before a dot.
    pub fn meant_by(&self, who: &Expr, context: &Context) -> Candidates {
        let scene = self.scene;
        match &who.form {
            Form::Constant(Value::Text(name)) => match self.named(Name::new(name), context) {
                Some(id) if self.role(id).starts => smallvec![Some(id)],
                _ => self.with_tag(Name::new(name)),
            },
            Form::Actor(name) => smallvec![self.named(*name, context)],
            Form::Special(Special::Own) => smallvec![context.owner],
            Form::Special(Special::Stage) => smallvec![Some(STAGE)],
            Form::Special(Special::Parent) => {
                let stays =
                    |&id: &DefId| !self.has_moves && (!self.has_adoptions || !self.role(id).is_copied);
                smallvec![context.owner.filter(stays).map(|id| scene.definition(id).parent)]
            }
            Form::Special(Special::Other) => {
                let trigger = context.handler.map(|handler| &scene.handlers[handler as usize].trigger);
                let contact = trigger
                    .filter(|it| matches!(it.kind, EventKind::Hit | EventKind::Leave | EventKind::Drop));
                contact.and_then(|it| it.name).map_or(smallvec![None], |tag| self.with_tag(tag))
            }
            Form::Field(whole, field) => {
                self.meant_by(whole, context).into_iter().map(|id| scene.child(id?, field.name)).collect()
            }
            _ => smallvec![None],
        }
    }

    /// The section that a name means: among the owner's children, then its siblings, and so on outward.
    fn named(&self, name: Name, context: &Context) -> Option<DefId> {
        let scene = self.scene;
        let above = |&id: &DefId| (id != STAGE).then(|| scene.definition(id).parent);
        let near = std::iter::successors(context.owner, above).find_map(|id| scene.child(id, name));
        near.or_else(|| match self.tagged.get(&name)?[..] {
            [only] => only,
            _ => None,
        })
    }
}
