//! Puts each actor's compiled settings together into its definition.

use std::collections::HashMap;

use super::outline::{Group, Node, Outline};
use super::settings::{Compiled, Settings};
use super::{BindingId, DefId, Definition, Key, Mark, STAGE, Target};
use crate::script::{Compiler, FileKind, Kind, MOST_NESTING};
use crate::source::{Name, NameMap, Reader, composed};
use crate::syntax::{Snippet, Written, grammar};

/// The PNG files in `assets/`, by the name of the actor that would show each.
pub fn default_images(outline: &Outline, reader: &mut Reader<'_>) -> NameMap<String> {
    if outline.nodes.len() == 1 {
        return NameMap::default();
    }
    let names = reader.list("assets").into_iter();
    let default_image = |file: String| {
        let (stem, extension) = file.rsplit_once('.')?;
        extension.eq_ignore_ascii_case("png").then(|| (Name::new(&composed(stem)), format!("assets/{file}")))
    };
    names.filter_map(default_image).collect()
}

pub fn all(
    settings: &mut Settings<'_>,
    compiler: &mut Compiler<'_>,
    default_images: &NameMap<String>,
    mut rigs: super::sheets::Rigs,
) -> Vec<Definition> {
    let outline = settings.outline;
    let mut first_with_keys: HashMap<(Vec<BindingId>, bool, _, _), DefId> = HashMap::new();
    let mut definitions = Vec::with_capacity(outline.nodes.len());
    for (id, node) in (0..).zip(&outline.nodes) {
        let mut definition = one(node, settings, compiler);
        definition.rig = rigs.of(id, outline, compiler);
        let keys = || definition.bindings().filter_map(|id| settings.bindings[id as usize].target.key());
        let is_bare_box =
            keys().any(|key| key.overlaps(Key::Size)) && !keys().any(|key| key.has(Mark::Shows));
        let default_image = definition.name_tags.iter().find_map(|name| default_images.get(name));
        if let Some(path) = default_image.filter(|_| id != STAGE && is_bare_box) {
            definition.default_image =
                Some(compiler.linker.link(FileKind::Image, path, node.word.span, compiler.problems));
        }
        let is_shared = |&id: &BindingId| match settings.bindings[id as usize].target {
            Target::Key(key) => !key.is_column(),
            target => matches!(target, Target::Wear(_)),
        };
        let look = (
            definition.constants.iter().copied().filter(is_shared).collect(),
            definition.is_round,
            definition.default_image.clone(),
            definition.rig.as_ref().map(|rig| rig.fingerprint),
        );
        definition.shares_keys_with =
            if id == STAGE { id } else { *first_with_keys.entry(look).or_insert(id) };
        definitions.push(definition);
    }
    super::interface::list_children(&mut definitions);
    // A line that every heir overrides must still be right.
    for node in &outline.nodes {
        for &id in &node.overridden {
            settings.compile(id, node.path, compiler);
        }
    }
    definitions
}

fn one(node: &Node, settings: &mut Settings<'_>, compiler: &mut Compiler<'_>) -> Definition {
    let (mut constants, mut computed, mut handlers, mut vars) =
        (Vec::new(), Vec::<BindingId>::new(), Vec::new(), Vec::new());
    let (mut count, mut list, mut bind, mut script, mut is_round) = (None, None, None, None, false);
    for &id in &node.settings {
        let setting = settings.setting(id);
        if setting.group == Group::Var {
            vars.push(setting.key.clone());
        }
        match settings.compile(id, node.path, compiler) {
            Compiled::Nothing => {}
            Compiled::Script(unit) => script = Some(unit),
            Compiled::Handler(handler) => handlers.push(handler),
            Compiled::Binding(mut own) => {
                match settings.bindings[own as usize].target {
                    Target::Key(Key::Count) => {
                        count = Some(own);
                        continue;
                    }
                    Target::Key(Key::For) => {
                        list = Some(own);
                        continue;
                    }
                    Target::Key(Key::Bind) => {
                        bind = Some(own);
                        continue;
                    }
                    Target::Key(Key::Size) if sizes_letters(node, &setting.value, settings) => {
                        own = settings.bind(Target::Key(Key::FontSize), &setting.value, Kind::Size, compiler);
                    }
                    target => is_round |= target == Target::Key(Key::Radius),
                }
                let binding = &settings.bindings[own as usize];
                let is_key = matches!(binding.target, Target::Key(_));
                let follows = is_key
                    && computed
                        .iter()
                        .any(|&earlier| settings.bindings[earlier as usize].target.overlaps(binding.target));
                if binding.expr.as_constant().is_some() && !follows {
                    constants.push(own)
                } else {
                    computed.push(own)
                }
            }
        }
    }
    let nodes = &settings.outline.nodes;
    let line = std::iter::successors(Some(node), |node| Some(&nodes[node.prototype? as usize]));
    Definition {
        word: node.word.clone(),
        path: node.path,
        parent: node.parent,
        end: node.end,
        name_tags: line.take(MOST_NESTING + 1).map(|node| node.word.name).collect(),
        is_live: computed.iter().any(|&id| settings.bindings[id as usize].live),
        vars: vars.into(),
        constants: constants.into(),
        computed: computed.into(),
        handlers: handlers.into(),
        count,
        list,
        lists: Box::default(),
        bind,
        script,
        is_round,
        shares_keys_with: STAGE,
        default_image: None,
        rig: None,
    }
}

/// Whether this is `size = 24` beside a `text` and no other look, which is taken as `font_size`.
fn sizes_letters(node: &Node, size: &Written, settings: &Settings<'_>) -> bool {
    let has = |key: Key| node.settings.iter().any(|&id| settings.setting(id).is(key));
    let is_one =
        |text: &Snippet| grammar::split_list(text).len() == 1 && !text.text().starts_with(['(', '（']);
    let mut looks = Key::ALL.iter().copied().filter(|key| key.has(Mark::Shows));
    looks.all(|look| has(look) == (look == Key::Text))
        && matches!(size, Written::Text(text, _) if is_one(text))
}
