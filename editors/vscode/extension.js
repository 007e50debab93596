// Starts `paperstage lsp`, and starts it again when its path is changed in the settings.

const { window, workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

// TOML and RON keep the highlighting of their own extensions, so they are chosen by place, not by language.
const documentSelector = [
  { scheme: "file", language: "paperstage" },
  { scheme: "file", language: "paperstage-talk" },
  { scheme: "file", pattern: "**/{scenes,scripts}/**/*.{toml,ron,ini}" },
];

let client;

async function start() {
  const command = workspace.getConfiguration("paperstage").get("path") || "paperstage";
  client = new LanguageClient("paperstage", "Paperstage", { command, args: ["lsp"] }, { documentSelector });
  try {
    await client.start();
  } catch {
    window.showErrorMessage(`Cannot start "${command}". Install Paperstage, or set paperstage.path to where it is.`);
  }
}

async function deactivate() {
  if (client?.isRunning()) {
    await client.stop();
  }
}

function activate(context) {
  const onChange = (change) => change.affectsConfiguration("paperstage.path") && deactivate().then(start);
  context.subscriptions.push(workspace.onDidChangeConfiguration(onChange));
  return start();
}

module.exports = { activate, deactivate };
