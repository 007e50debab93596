//! The classes of a Tiled project.
//!
//! A map holds only the values that its author has changed. The rest are the defaults of a class, which Tiled keeps
//! in a `.tiled-project` file that the map does not name. So the nearest one is looked for, through the reader,
//! which has it watched and packed with the map. A map loads without it, so trouble with it is only a warning.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use super::loader::{ITEM_COST, Loader, inside};
use super::node::{Node, Value};
use super::{Properties, problem};
use crate::assets::AssetError;
use crate::source::{TEXT_LIMIT, folder_of};

/// How deep classes may lie within one another.
const NESTING_LIMIT: usize = 16;

/// The classes that a map may use, by name.
#[derive(Default)]
pub struct Project {
    path: Arc<str>,
    classes: BTreeMap<String, Rc<Class>>,
    /// Those that are not read yet. A member may be of a class that is declared further down.
    unread: BTreeMap<String, Node>,
    depth: usize,
}

#[derive(Default)]
pub struct Class {
    /// As the project declares it.
    pub node: Node,
    pub defaults: Properties,
}

impl Class {
    fn is_for(&self, usage: &str) -> bool {
        let Some(Value::List(usages)) = self.node.get("useAs") else { return false };
        usages.iter().any(|listed| matches!(listed, Value::Text(listed) if **listed == *usage))
    }
}

impl Loader<'_, '_> {
    /// Reads the project in the map's folder or in the nearest above it, else that in `assets/`.
    pub(super) fn load_project(&mut self) {
        let map = self.path.clone();
        let upward = std::iter::successors(Some(folder_of(&map)), |&folder| {
            (!folder.is_empty()).then(|| folder_of(folder))
        });
        for folder in upward.chain(["assets"]) {
            let mut names = self.reader.list(folder);
            names.retain(|name| !name.starts_with('.') && name.to_lowercase().ends_with(".tiled-project"));
            let Some(name) = names.first() else { continue };
            let path = if folder.is_empty() { name.clone() } else { format!("{folder}/{name}") };
            if let Some(other) = names.get(1) {
                let message =
                    format!("its classes are taken from `{path}`, and not from `{other}` beside that");
                self.warn(problem(0, message, "keep one Tiled project in a folder"));
            }
            let budget = self.budget;
            if let Err(error) = self.read_project(&path) {
                (self.project, self.budget) = (Project::default(), budget);
                let message = format!("the defaults of its classes are left out: {}", error.message);
                self.warn(problem(0, message, error.help));
            }
            return;
        }
    }

    fn read_project(&mut self, path: &str) -> Result<(), AssetError> {
        let file = self.reader.read(path, TEXT_LIMIT).map_err(|why| problem(0, why.message, why.help))?;
        let root = self.parse(&file, 0)?;
        if !root.text("objectTypesFile").is_empty() {
            let message = format!("the object types in `{}` are not read", root.text("objectTypesFile"));
            let help = format!("open `{path}` in Tiled 1.9 or later and save it, which makes them classes");
            self.warn(problem(0, message, help));
        }
        // An enum needs nothing from here: a map holds its values as texts or as numbers.
        let classes = root.nodes("propertyTypes").filter(|node| node.text("type") == "class");
        self.project.unread = classes.map(|node| (node.text("name").to_owned(), node.clone())).collect();
        self.project.path = file.path;
        while let Some(name) = self.project.unread.keys().next().cloned() {
            self.class(&name, 0).map_err(|error| inside(path, 0, error))?;
        }
        Ok(())
    }

    /// The class of this name, paid for once more. One that holds itself is not found the second time.
    fn class(&mut self, name: &str, line: u32) -> Result<Option<Rc<Class>>, AssetError> {
        if let Some(node) = self.project.unread.remove(name) {
            if self.project.depth == NESTING_LIMIT {
                let message = format!("classes are nested past the limit of {NESTING_LIMIT}");
                return Err(problem(node.line, message, "use fewer classes inside classes"));
            }
            let path = self.project.path.clone();
            self.project.depth += 1;
            let defaults = self.listed_properties(node.nodes("members"), &path)?;
            self.project.depth -= 1;
            self.project.classes.insert(name.to_owned(), Rc::new(Class { node, defaults }));
        }
        let class = self.project.classes.get(name).cloned();
        self.spend(class.as_ref().map_or(0, |class| class.defaults.count()) * ITEM_COST, line)?;
        Ok(class)
    }

    /// The class of a property's value. One that is unknown has no members.
    pub(super) fn class_of_property(
        &mut self,
        name: &str,
        line: u32,
        file: &str,
    ) -> Result<Rc<Class>, AssetError> {
        let class = self.class(name, line)?;
        if class.is_none() && !name.is_empty() {
            let message =
                format!("no Tiled project declares the class `{name}`, so its defaults are missing");
            let help =
                "save the `.tiled-project` file in the map's folder or in one above it, within the game";
            let warning = problem(0, message, help);
            self.warn(self.located(file, 0, warning));
        }
        Ok(class.unwrap_or_default())
    }

    /// What a class gives to an `object`, a `tile`, a `tileset`, a `layer` or a `map`, if it is meant for such.
    pub(super) fn defaults(&mut self, class: &str, usage: &str, line: u32) -> Result<Properties, AssetError> {
        let class = self.class(class, line)?.filter(|class| class.is_for(usage));
        Ok(class.map(|class| class.defaults.clone()).unwrap_or_default())
    }
}
