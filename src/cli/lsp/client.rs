//! What the editor has said that it understands, and the plainer forms for one that has not.
//!
//! Each field is a capability that bears on something that the server sends. The others need no check, since
//! their forms are never sent: snippets, insert-and-replace edits, tags, location links, `documentChanges`, progress.

use lsp_types::{CompletionItemKind, Documentation, MarkupContent, MarkupKind, SymbolKind};
use serde_json::{Value, json};

/// The last kind of completion, and of symbol, that a client knows if it lists none.
const LAST_BASIC_KIND: i64 = 18;

pub struct Client {
    pub hover_format: Format,
    pub completion_format: Format,
    pub signature_format: Format,
    pub takes_label_offsets: bool,
    pub takes_no_active_parameter: bool,
    pub takes_nested_symbols: bool,
    pub takes_related_information: bool,
    pub takes_diagnostic_versions: bool,
    pub prepares_renames: bool,
    /// Whether it can be asked to watch files, and has not been yet.
    pub offers_to_watch: bool,
    completion_kinds: Vec<Value>,
    symbol_kinds: Vec<Value>,
}

#[derive(Clone, Copy)]
pub enum Format {
    Markdown,
    Plain,
}

impl Client {
    /// Capabilities are read one by one, so that one of an unexpected shape costs none of the others.
    pub fn new(capabilities: &Value) -> Self {
        let get = |path: &str| capabilities["textDocument"].pointer(path).unwrap_or(&Value::Null);
        let has = |path: &str| get(path) == true;
        let kinds = |path: &str| {
            get(path).as_array().cloned().unwrap_or_else(|| (1..=LAST_BASIC_KIND).map(Value::from).collect())
        };
        Self {
            hover_format: Format::preferred(get("/hover/contentFormat")),
            completion_format: Format::preferred(get("/completion/completionItem/documentationFormat")),
            signature_format: Format::preferred(get(
                "/signatureHelp/signatureInformation/documentationFormat",
            )),
            takes_label_offsets: has(
                "/signatureHelp/signatureInformation/parameterInformation/labelOffsetSupport",
            ),
            takes_no_active_parameter: has("/signatureHelp/signatureInformation/noActiveParameterSupport"),
            takes_nested_symbols: has("/documentSymbol/hierarchicalDocumentSymbolSupport"),
            takes_related_information: has("/publishDiagnostics/relatedInformation"),
            takes_diagnostic_versions: has("/publishDiagnostics/versionSupport"),
            prepares_renames: has("/rename/prepareSupport"),
            offers_to_watch: capabilities["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"]
                == true,
            completion_kinds: kinds("/completion/completionItemKind/valueSet"),
            symbol_kinds: kinds("/documentSymbol/symbolKind/valueSet"),
        }
    }

    /// This kind if the client knows it, else a plainer one.
    pub fn completion_kind(&self, kind: CompletionItemKind) -> Option<CompletionItemKind> {
        [kind, CompletionItemKind::KEYWORD]
            .into_iter()
            .find(|kind| self.completion_kinds.contains(&json!(kind)))
    }

    /// This kind if the client knows it, else a plainer one. A symbol must have some kind.
    pub fn symbol_kind(&self, kind: SymbolKind) -> Value {
        let wanted = [kind, SymbolKind::PROPERTY].map(|kind| json!(kind));
        let known = wanted.iter().chain(&self.symbol_kinds).find(|kind| self.symbol_kinds.contains(kind));
        known.unwrap_or(&wanted[1]).clone()
    }
}

impl Format {
    /// A client lists its formats with the one that it likes best first.
    fn preferred(formats: &Value) -> Self {
        let mut known =
            formats.as_array().into_iter().flatten().filter_map(|format| match format.as_str()? {
                "markdown" => Some(Self::Markdown),
                "plaintext" => Some(Self::Plain),
                _ => None,
            });
        known.next().unwrap_or(Self::Plain)
    }

    pub fn content(self, markdown: String) -> MarkupContent {
        match self {
            Self::Markdown => MarkupContent { kind: MarkupKind::Markdown, value: markdown },
            Self::Plain => MarkupContent { kind: MarkupKind::PlainText, value: plain(&markdown) },
        }
    }

    pub fn documentation(self, markdown: String) -> Option<Documentation> {
        (!markdown.is_empty()).then(|| match self {
            Self::Markdown => Documentation::MarkupContent(self.content(markdown)),
            Self::Plain => Documentation::String(plain(&markdown)),
        })
    }
}

/// Our pages mark only code, with backticks. The author's lines in a fenced block stay as they are.
fn plain(markdown: &str) -> String {
    let (mut lines, mut is_fenced) = (Vec::new(), false);
    for line in markdown.lines() {
        if line == "````" {
            is_fenced = !is_fenced;
        } else if is_fenced {
            lines.push(line.to_owned());
        } else {
            lines.push(line.replace('`', ""));
        }
    }
    lines.join("\n")
}
