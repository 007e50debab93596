//! Tiled's XML to the tree that its JSON would give.

use std::collections::BTreeMap;

use roxmltree::{Document, Node as Element, ParsingOptions};

use super::node::{Node, SAVE_AGAIN, Value};
use super::problem;
use crate::assets::AssetError;

const NESTING_LIMIT: usize = 64;

pub fn parse(text: &str) -> Result<Node, AssetError> {
    if text.contains("<!ENTITY") {
        return Err(problem(0, "the file declares XML entities, which Tiled never writes", SAVE_AGAIN));
    }
    // Old maps name a document type.
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text, options)
        .map_err(|error| problem(error.pos().row, format!("this is not valid XML: {error}"), SAVE_AGAIN))?;
    let line_ends = LineEnds(text.match_indices('\n').map(|(at, _)| at).collect());
    line_ends.convert(document.root_element(), 0)
}

struct LineEnds(Vec<usize>);

impl LineEnds {
    fn convert(&self, element: Element, depth: usize) -> Result<Node, AssetError> {
        let line = self.0.partition_point(|&end| end < element.range().start) as u32 + 1;
        if depth > NESTING_LIMIT {
            let message = format!("elements are nested past the limit of {NESTING_LIMIT}");
            return Err(problem(line, message, "use fewer groups inside groups"));
        }
        let fields = element.attributes().map(|field| (field.name().into(), text(field.value()))).collect();
        let mut node = Node { line, fields };
        let mut lists: BTreeMap<&str, Vec<Value>> = BTreeMap::new();
        let name = element.tag_name().name();
        for child in element.children().filter(Element::is_element) {
            if let ("data" | "chunk", "tile") = (name, child.tag_name().name()) {
                lists.entry("data").or_default().push(text(child.attribute("gid").unwrap_or("0")));
            } else if let Some((list, item)) = attach(&mut node, name, child, self.convert(child, depth + 1)?)
            {
                lists.entry(list).or_default().push(boxed(item));
            }
        }
        node.fields.extend(lists.into_iter().map(|(key, list)| (key.into(), Value::List(list.into()))));
        let body = match name {
            "data" | "chunk" => "data",
            "property" | "item" => "value",
            "text" => "text",
            _ => return Ok(node),
        };
        node.fields.extend(element.text().map(|inside| (body.into(), text(inside))));
        Ok(node)
    }
}

/// Gives a child to its parent as JSON has it, or names the parent's list that it belongs in.
fn attach(
    parent: &mut Node,
    parent_name: &str,
    element: Element,
    mut child: Node,
) -> Option<(&'static str, Node)> {
    let name = element.tag_name().name();
    let mut set = |key: &str, value| parent.fields.push((key.into(), value));
    match (parent_name, name) {
        ("template", _) | ("tile", "objectgroup") | (_, "tileoffset" | "text" | "grid") => {
            set(name, boxed(child))
        }
        (_, "layer" | "objectgroup" | "imagelayer" | "group") => {
            child.fields.insert(0, ("type".into(), text(if name == "layer" { "tilelayer" } else { name })));
            return Some(("layers", child));
        }
        (_, "tileset") => return Some(("tilesets", child)),
        (_, "tile") => return Some(("tiles", child)),
        (_, "object") => return Some(("objects", child)),
        (_, "chunk") => return Some(("chunks", child)),
        (_, "property") => return Some(("properties", child)),
        (_, "frame") => return Some(("animation", child)),
        (_, "item") => return Some(("value", child)),
        (_, "properties" | "animation" | "data") => parent.fields.append(&mut child.fields),
        (_, "ellipse" | "point" | "capsule") => set(name, Value::Bool(true)),
        (_, "polygon" | "polyline") => set(name, points(&child)),
        (_, "image") => {
            set("image", text(child.text("source")));
            set("transparentcolor", text(child.text("trans")));
            set("embedded", Value::Bool(child.get("data").is_some()));
        }
        _ => {}
    }
    None
}

fn points(shape: &Node) -> Value {
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',').unwrap_or((pair, ""));
        boxed(Node { line: shape.line, fields: vec![("x".into(), text(x)), ("y".into(), text(y))] })
    };
    Value::List(shape.text("points").split_whitespace().map(point).collect())
}

fn text(text: &str) -> Value {
    Value::Text(text.into())
}

fn boxed(node: Node) -> Value {
    Value::Node(Box::new(node))
}
