//! Answers the editor's questions, by putting what `ide` knows into the protocol's forms.

use lsp_server::ErrorCode;
use lsp_types::{
    Color, ColorInformation, ColorPresentation, CompletionItem, CompletionItemKind, Location,
    ParameterInformation, ParameterLabel, Position, Range, SignatureInformation, SymbolKind,
    TextDocumentIdentifier, TextEdit, Uri,
};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::client::Client;
use super::lines::{Lines, units};
use super::workspace::{Game, Workspace};
use crate::ide::{self, Category, Completion, Heading, Place};

pub type Refusal = (ErrorCode, String);

/// No position encoding is named, which means UTF-16: the one that every client must take.
pub fn capabilities(client: &Client) -> Value {
    json!({
        "textDocumentSync": { "openClose": true, "change": 2, "save": true },
        "completionProvider": { "triggerCharacters": ["(", ".", "[", "{", "\"", "/", "=", "（"] },
        "signatureHelpProvider": { "triggerCharacters": ["(", ",", "（", "，"] },
        "renameProvider": if client.prepares_renames { json!({ "prepareProvider": true }) } else { json!(true) },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "documentSymbolProvider": true,
        "colorProvider": true,
    })
}

/// A request about one file.
struct Question<'a> {
    client: &'a Client,
    game: &'a mut Game,
    uri: Uri,
    path: String,
    lines: Lines,
    params: Value,
}

pub fn answer(
    client: &Client,
    workspace: &mut Workspace,
    method: &str,
    params: Value,
) -> Result<Value, Refusal> {
    let answer = match method.strip_prefix("textDocument/").unwrap_or_default() {
        "completion" => Question::completion,
        "hover" => Question::hover,
        "signatureHelp" => Question::signature,
        "definition" => Question::definition,
        "references" => Question::references,
        "prepareRename" => Question::prepare_rename,
        "rename" => Question::rename,
        "documentSymbol" => Question::outline,
        "documentColor" => Question::colors,
        "colorPresentation" => Question::presentations,
        _ => return Err((ErrorCode::MethodNotFound, format!("`{method}` is not supported"))),
    };
    let document: TextDocumentIdentifier = field(&params, "textDocument")?;
    let Some((game, path)) = workspace.find(&document.uri) else { return Ok(Value::Null) };
    // An edit made from a stale reading of a closed file would damage it.
    if method == "textDocument/rename" {
        game.project.look_again();
    }
    match method.rsplit('/').next() {
        Some("definition" | "references" | "prepareRename" | "rename") => game.project.refresh(),
        // Editors ask the rest unbidden while the author types, so those must not wait for the whole game.
        _ => game.project.refresh_for(&path),
    }
    answer(Question { client, uri: document.uri, lines: game.lines(&path), game, path, params })
}

fn field<T: DeserializeOwned>(params: &Value, name: &str) -> Result<T, Refusal> {
    T::deserialize(&params[name]).map_err(|error| (ErrorCode::InvalidParams, format!("`{name}`: {error}")))
}

impl Question<'_> {
    fn at(&self) -> Result<usize, Refusal> {
        Ok(self.lines.offset(field::<Position>(&self.params, "position")?))
    }

    fn locations(&self, places: &[Place]) -> Value {
        let mut locator = self.game.locator();
        json!(places.iter().filter_map(|place| locator.locate(place)).collect::<Vec<Location>>())
    }

    fn completion(self) -> Result<Value, Refusal> {
        let (range, completions) = ide::complete(&self.game.project, &self.path, self.at()?);
        let range = self.lines.range(&range);
        let item = |(at, offer): (usize, Completion)| CompletionItem {
            kind: self.client.completion_kind(icons(offer.category).0),
            detail: Some(offer.detail),
            documentation: self.client.completion_format.documentation(offer.help),
            sort_text: Some(format!("{}{at:05}", u8::from(offer.is_alias))),
            text_edit: Some(TextEdit::new(range, offer.text).into()),
            label: offer.label,
            ..CompletionItem::default()
        };
        Ok(
            json!({ "isIncomplete": false, "items": completions.into_iter().enumerate().map(item).collect::<Vec<_>>() }),
        )
    }

    fn hover(self) -> Result<Value, Refusal> {
        let hover = ide::hover(&self.game.project, &self.path, self.at()?);
        Ok(json!(
            hover.map(
                |(range, page)| json!({ "contents": self.client.hover_format.content(page), "range": self.lines.range(&range) })
            )
        ))
    }

    fn signature(self) -> Result<Value, Refusal> {
        let Some(found) = ide::signature(&self.game.project, &self.path, self.at()?) else {
            return Ok(Value::Null);
        };
        let format = self.client.signature_format;
        let parameter = |(range, help): (std::ops::Range<usize>, String)| ParameterInformation {
            label: if self.client.takes_label_offsets {
                ParameterLabel::LabelOffsets([range.start, range.end].map(|at| units(&found.label[..at])))
            } else {
                ParameterLabel::Simple(found.label[range].to_owned())
            },
            documentation: format.documentation(help),
        };
        let parameters: Vec<_> = found.parameters.into_iter().map(parameter).collect();
        // A client that has no word for "none" is given a number past the last, and most then mark none.
        let active = found.active.or((!self.client.takes_no_active_parameter).then_some(parameters.len()));
        let signature = SignatureInformation {
            label: found.label,
            documentation: format.documentation(found.help),
            parameters: Some(parameters),
            active_parameter: None,
        };
        Ok(json!({ "signatures": [signature], "activeSignature": 0, "activeParameter": active }))
    }

    fn definition(self) -> Result<Value, Refusal> {
        Ok(self.locations(&ide::definitions(&self.game.project, &self.path, self.at()?)))
    }

    fn references(self) -> Result<Value, Refusal> {
        let with_declarations = self.params["context"]["includeDeclaration"] != false;
        Ok(self.locations(&ide::references(&self.game.project, &self.path, self.at()?, with_declarations)))
    }

    fn prepare_rename(self) -> Result<Value, Refusal> {
        let place = ide::renamable(&self.game.project, &self.path, self.at()?);
        Ok(json!(self.lines.range(&place.map_err(|why| (ErrorCode::RequestFailed, why))?.range)))
    }

    fn rename(self) -> Result<Value, Refusal> {
        let (at, new) = (self.at()?, field::<String>(&self.params, "newName")?);
        let edits = ide::rename(&mut self.game.project, &self.path, at, new.trim());
        let (mut changes, mut locator) = (Map::new(), self.game.locator());
        for (place, text) in edits.map_err(|why| (ErrorCode::RequestFailed, why))? {
            if let Some(Location { uri, range }) = locator.locate(&place)
                && let Value::Array(edits) = changes.entry(uri.as_str()).or_insert(json!([]))
            {
                edits.push(json!(TextEdit::new(range, text)));
            }
        }
        Ok(json!({ "changes": changes }))
    }

    fn outline(self) -> Result<Value, Refusal> {
        let headings = ide::contents(&self.game.project, &self.path);
        if self.client.takes_nested_symbols {
            return Ok(self.headings(headings));
        }
        let mut symbols = Vec::new();
        self.flatten(&headings, None, &mut symbols);
        Ok(symbols.into())
    }

    /// Lists headings and all below them, each with the name of the one that holds it.
    fn flatten(&self, headings: &[Heading], container: Option<&str>, symbols: &mut Vec<Value>) {
        for heading in headings {
            let mut symbol = json!({
                "name": heading.name,
                "kind": self.client.symbol_kind(icons(heading.category).1),
                "location": Location::new(self.uri.clone(), self.lines.range(&heading.range)),
            });
            if let Some(container) = container {
                symbol["containerName"] = container.into();
            }
            symbols.push(symbol);
            self.flatten(&heading.children, Some(&heading.name), symbols);
        }
    }

    fn headings(&self, headings: Vec<Heading>) -> Value {
        let each = |heading: Heading| {
            json!({
                "name": heading.name,
                "detail": heading.detail,
                "kind": self.client.symbol_kind(icons(heading.category).1),
                "range": self.lines.range(&heading.range),
                "selectionRange": self.lines.range(&heading.name_range),
                "children": self.headings(heading.children),
            })
        };
        headings.into_iter().map(each).collect()
    }

    fn colors(self) -> Result<Value, Refusal> {
        let each = |(range, color): (std::ops::Range<usize>, crate::math::Color)| {
            let [red, green, blue, alpha] =
                [color.r, color.g, color.b, color.a].map(|part| f32::from(part) / 255.0);
            json!(ColorInformation {
                range: self.lines.range(&range),
                color: Color { red, green, blue, alpha }
            })
        };
        Ok(ide::swatches(&self.game.project, &self.path).into_iter().map(each).collect())
    }

    fn presentations(self) -> Result<Value, Refusal> {
        let (color, range) = (field::<Color>(&self.params, "color")?, field::<Range>(&self.params, "range")?);
        let [r, g, b, a] =
            [color.red, color.green, color.blue, color.alpha].map(|part| (part * 255.0).round() as u8);
        let ways = ide::presentations(
            &self.game.project,
            &self.path,
            self.lines.offset(range.start),
            crate::math::Color::rgba(r, g, b, a),
        );
        let each = |(label, text)| {
            json!(ColorPresentation {
                label,
                text_edit: Some(TextEdit::new(range, text)),
                additional_text_edits: None
            })
        };
        Ok(ways.into_iter().map(each).collect())
    }
}

fn icons(category: Category) -> (CompletionItemKind, SymbolKind) {
    match category {
        Category::Section => (CompletionItemKind::MODULE, SymbolKind::NAMESPACE),
        Category::Actor => (CompletionItemKind::CLASS, SymbolKind::CLASS),
        Category::Key => (CompletionItemKind::PROPERTY, SymbolKind::PROPERTY),
        Category::Event => (CompletionItemKind::EVENT, SymbolKind::EVENT),
        Category::Step => (CompletionItemKind::FUNCTION, SymbolKind::FUNCTION),
        Category::Parameter => (CompletionItemKind::FIELD, SymbolKind::FIELD),
        Category::Var => (CompletionItemKind::VARIABLE, SymbolKind::VARIABLE),
        Category::Word => (CompletionItemKind::ENUM_MEMBER, SymbolKind::ENUM_MEMBER),
        Category::Color => (CompletionItemKind::COLOR, SymbolKind::CONSTANT),
        Category::File => (CompletionItemKind::FILE, SymbolKind::FILE),
    }
}
