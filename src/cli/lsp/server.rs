//! The conversation with the editor: its start and end, the open files, and diagnostics.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, DidChangeTextDocumentParams,
    DidCloseTextDocumentParams, DidOpenTextDocumentParams, PublishDiagnosticsParams, Uri,
};
use serde_json::{Value, from_value, json};

use super::answers::{self, Refusal};
use super::client::Client;
use super::lines::Lines;
use super::uri;
use super::workspace::{Game, Locator, Workspace};
use crate::diagnostic::Severity;
use crate::engine::Registry;
use crate::ide::Finding;

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Waiting,
    Serving,
    ShutDown,
}

pub struct Server {
    workspace: Workspace,
    phase: Phase,
    client: Client,
    /// What the editor shows now.
    published: BTreeMap<String, Vec<Diagnostic>>,
    /// The files that have been opened or typed in since, which get an answer even if it is the same.
    touched: Vec<String>,
    has_changed: bool,
}

impl Server {
    pub fn new(registry: Registry) -> Self {
        let (published, touched) = Default::default();
        Self {
            workspace: Workspace::new(registry),
            phase: Phase::Waiting,
            client: Client::new(&Value::Null),
            published,
            touched,
            has_changed: false,
        }
    }

    pub fn is_shut_down(&self) -> bool {
        self.phase == Phase::ShutDown
    }

    /// Gives what is to be sent back. A bug in one answer does not cost the author the others.
    pub fn handle(&mut self, message: Message) -> Option<Message> {
        match message {
            Message::Request(Request { id, method, params }) => {
                let outcome = catch_unwind(AssertUnwindSafe(|| self.request(&method, mended(params))));
                let outcome = outcome.unwrap_or_else(|_| {
                    Err((ErrorCode::InternalError, format!("`{method}` met a bug in Paperstage")))
                });
                Some(Message::Response(match outcome {
                    Ok(result) => Response::new_ok(id, result),
                    Err((code, message)) => Response::new_err(id, code as i32, message),
                }))
            }
            Message::Notification(note) if note.method == "initialized" => {
                std::mem::take(&mut self.client.offers_to_watch).then(watch_request)
            }
            Message::Notification(note) if self.phase == Phase::Serving => {
                self.notice(&note.method, mended(note.params));
                None
            }
            _ => None,
        }
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value, Refusal> {
        match (self.phase, method) {
            (Phase::Waiting, "initialize") => {
                self.phase = Phase::Serving;
                self.client = Client::new(&params["capabilities"]);
                let server = json!({ "name": "paperstage", "version": env!("CARGO_PKG_VERSION") });
                Ok(json!({ "capabilities": answers::capabilities(&self.client), "serverInfo": server }))
            }
            (Phase::Waiting, _) => Err((ErrorCode::ServerNotInitialized, "`initialize` comes first".into())),
            (Phase::ShutDown, _) => Err((ErrorCode::InvalidRequest, "the server has shut down".into())),
            (_, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            _ => answers::answer(&self.client, &mut self.workspace, method, params),
        }
    }

    fn notice(&mut self, method: &str, params: Value) -> Option<()> {
        self.has_changed = true;
        match method {
            "textDocument/didOpen" => {
                let document = from_value::<DidOpenTextDocumentParams>(params).ok()?.text_document;
                let (game, path) = self.workspace.find(&document.uri)?;
                game.project.edit(&path, Some(document.text.into()));
                game.project.look_again();
                game.open.insert(path, (document.uri.clone(), document.version));
                self.touched.push(document.uri.as_str().into());
            }
            "textDocument/didChange" => {
                let DidChangeTextDocumentParams { text_document, content_changes } =
                    from_value(params).ok()?;
                let (game, path) = self.workspace.find(&text_document.uri)?;
                game.open.get_mut(&path)?.1 = text_document.version;
                let mut text = game.project.text(&path)?.to_string();
                for change in content_changes {
                    let lines = Lines::new(text.as_str().into());
                    let (start, end) = change.range.map_or((0, text.len()), |range| {
                        (lines.offset(range.start), lines.offset(range.end))
                    });
                    text.replace_range(start..end.max(start), &change.text);
                }
                game.project.edit(&path, Some(text.into()));
                self.touched.push(text_document.uri.as_str().into());
            }
            "textDocument/didClose" => {
                let document = from_value::<DidCloseTextDocumentParams>(params).ok()?.text_document;
                let (game, path) = self.workspace.find(&document.uri)?;
                game.project.edit(&path, None);
                game.open.remove(&path);
            }
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {
                self.workspace.games.values_mut().for_each(|game| game.project.look_again());
            }
            _ => {}
        }
        Some(())
    }

    /// Whether some scenes have yet to be checked under the latest changes.
    pub fn is_behind(&self) -> bool {
        let is_behind = |game: &Game| game.project.has_outdated_scenes();
        self.phase == Phase::Serving && self.workspace.games.values().any(is_behind)
    }

    /// Checks one more of those.
    pub fn catch_up(&mut self) {
        let mut games = self.workspace.games.values_mut();
        _ = catch_unwind(AssertUnwindSafe(|| games.any(|game| game.project.refresh_next())));
        self.has_changed = true;
    }

    /// Brings the editor's errors and warnings up to date, in every file of each game that it has a file of open.
    pub fn diagnostics(&mut self) -> Vec<Message> {
        if !std::mem::take(&mut self.has_changed) || self.phase != Phase::Serving {
            return Vec::new();
        }
        let Ok(found) = catch_unwind(AssertUnwindSafe(|| self.check())) else { return Vec::new() };
        let earlier = std::mem::replace(&mut self.published, found);
        // The file being typed in comes last, so that a client which waits for it has heard all that is known.
        let touched = std::mem::take(&mut self.touched);
        let mut files: Vec<&String> = earlier
            .keys()
            .chain(self.published.keys())
            .filter(|uri| earlier.get(*uri) != self.published.get(*uri))
            .collect();
        files.extend(&touched);
        files.sort_by_key(|uri| (touched.contains(uri), *uri));
        files.dedup();
        let publish = |uri: &String| {
            let mut open = self.workspace.games.values().flat_map(|game| game.open.values());
            let version = open.find(|(open, _)| open.as_str() == uri).map(|(_, version)| *version);
            let params = PublishDiagnosticsParams::new(
                uri.parse().ok()?,
                self.published.get(uri).cloned().unwrap_or_default(),
                version.filter(|_| self.client.takes_diagnostic_versions),
            );
            Some(Notification::new("textDocument/publishDiagnostics".into(), params).into())
        };
        files.into_iter().filter_map(publish).collect()
    }

    fn check(&mut self) -> BTreeMap<String, Vec<Diagnostic>> {
        let mut found: BTreeMap<String, Vec<Diagnostic>> = BTreeMap::new();
        let is_touched = |uri: &Uri| self.touched.iter().any(|touched| touched == uri.as_str());
        self.workspace.games.retain(|_, game| !game.open.is_empty());
        for game in self.workspace.games.values_mut() {
            for path in game.open.iter().filter(|(_, (uri, _))| is_touched(uri)).map(|(path, _)| path) {
                game.project.refresh_for(path);
            }
            game.project.refresh_if_quick();
            if game.open.keys().any(|path| game.project.serves(path) || game.project.reads(path)) {
                let mut locator = game.locator();
                for (uri, diagnostic) in game
                    .project
                    .findings()
                    .into_iter()
                    .filter_map(|finding| diagnostic(finding, &mut locator, &self.client))
                {
                    found.entry(uri.as_str().into()).or_default().push(diagnostic);
                }
            }
        }
        found
    }
}

fn diagnostic(finding: Finding, locator: &mut Locator<'_>, client: &Client) -> Option<(Uri, Diagnostic)> {
    let location = locator.locate(&finding.place)?;
    let (mut message, mut related) = (finding.message, Vec::new());
    for (place, label) in finding.related {
        let Some(location) = locator.locate(&place) else { continue };
        if client.takes_related_information {
            related.push(DiagnosticRelatedInformation { location, message: label });
        } else {
            message += &format!("\n{}:{}: {label}", place.path, location.range.start.line + 1);
        }
    }
    let diagnostic = Diagnostic {
        range: location.range,
        severity: Some(if finding.severity == Severity::Error {
            DiagnosticSeverity::ERROR
        } else {
            DiagnosticSeverity::WARNING
        }),
        source: Some("paperstage".into()),
        message,
        related_information: (!related.is_empty()).then_some(related),
        ..Diagnostic::default()
    };
    Some((location.uri, diagnostic))
}

/// The parameters of a message, with a URI that the protocol's types accept.
fn mended(mut params: Value) -> Value {
    if let Some(uri) = params.pointer_mut("/textDocument/uri")
        && let Some(mended) = uri.as_str().and_then(uri::mended)
    {
        *uri = mended.as_str().into();
    }
    params
}

/// Asks to hear of files that change outside the editor, such as a picture that was missing.
fn watch_request() -> Message {
    let options = json!({ "watchers": [
        { "globPattern": "**/{scenes,scripts,assets}/**" },
        { "globPattern": "**/*.{csv,tsv,xlsx,ods}" },
    ] });
    let registration =
        json!({ "id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": options });
    Request::new(1.into(), "client/registerCapability".into(), json!({ "registrations": [registration] }))
        .into()
}
