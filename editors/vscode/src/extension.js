// Starts `refactor lsp` for YAML files.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");
const { findCommand } = require("./command");

let client;
let restarts = Promise.resolve();

async function explainMissing(configured) {
  const message = configured
    ? `refactor.path is "${configured}", which is not the refactor command. Correct it, or clear it.`
    : 'The refactor command was not found. Run "pipx install ." in a clone of the project, or set refactor.path.';
  const choice = await vscode.window.showErrorMessage(message, "Open the setting", "Try again");
  if (choice === "Open the setting") vscode.commands.executeCommand("workbench.action.openSettings", "refactor.path");
  if (choice === "Try again") restart();
}

async function start() {
  const configured = vscode.workspace.getConfiguration("refactor").get("path");
  const folders = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
  const command = await findCommand(configured, folders);
  if (!command) return void explainMissing(configured);
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "yaml" }));
  client = new LanguageClient("refactor", "refactor", { command, args: ["lsp"] }, { documentSelector });
  await client.start();
}

async function deactivate() {
  if (client?.isRunning()) await client.stop();
  client = undefined;
}

/** One at a time, or two servers would answer. The client reports its own failures. */
function restart() {
  restarts = restarts.then(deactivate).then(start).catch(console.error);
  return restarts;
}

function activate(context) {
  context.subscriptions.push(
    vscode.commands.registerCommand("refactor.restart", restart),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("refactor.path") && restart()),
  );
  return restart();
}

module.exports = { activate, deactivate };
