// Finds the `refactor` command.

const { execFile } = require("node:child_process");
const os = require("node:os");
const path = require("node:path");

const IS_WINDOWS = process.platform === "win32";
const NAME = IS_WINDOWS ? "refactor.exe" : "refactor";

/** A path that is set is the only candidate, so that a typo in it is reported. */
function candidates(configured, folders, searchPath) {
  if (configured) {
    return [path.resolve(folders[0] ?? "", configured.replace(/^~(?=[/\\])/, os.homedir()))];
  }
  const scripts = IS_WINDOWS ? "Scripts" : "bin";
  return [
    ...folders.flatMap((folder) => [".venv", "venv"].map((each) => path.join(folder, each, scripts))),
    ...searchPath.split(path.delimiter).filter((each) => path.isAbsolute(each)),
    path.join(os.homedir(), ".local", "bin"),
  ].map((folder) => path.join(folder, NAME));
}

/** Other projects install a command of the same name. */
function isOurs(command) {
  return new Promise((resolve) =>
    execFile(command, ["--help"], { timeout: 20_000 }, (error, output) =>
      resolve(!error && output.includes("Agent Studio")),
    ),
  );
}

async function findCommand(configured, folders, searchPath = process.env.PATH ?? "") {
  for (const command of candidates(configured, folders, searchPath)) {
    if (await isOurs(command)) return command;
  }
  return undefined;
}

module.exports = { findCommand };
