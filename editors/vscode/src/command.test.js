const assert = require("node:assert/strict");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { after, test } = require("node:test");
const { findCommand } = require("./command");

const root = fs.mkdtempSync(path.join(os.tmpdir(), "command-"));
after(() => fs.rmSync(root, { recursive: true }));

function install(folder, help) {
  const command = path.join(root, folder, "refactor");
  fs.mkdirSync(path.dirname(command), { recursive: true });
  fs.writeFileSync(command, `#!/bin/sh\necho ${help}\n`, { mode: 0o755 });
  return command;
}

const local = install("plugins/.venv/bin", "Agent Studio");
const global = install("bin", "Agent Studio");
const namesake = install("other", "Something else");
const searchPath = [namesake, global].map(path.dirname).join(path.delimiter);
const folders = [path.join(root, "plugins")];

test("the folder's environment comes first", async () => {
  assert.equal(await findCommand("", folders, searchPath), local);
});

test("another project's command of the same name is passed over", async () => {
  assert.equal(await findCommand("", [], searchPath), global);
});

test("a path that is set is used, or nothing is", async () => {
  assert.equal(await findCommand("../bin/refactor", folders, ""), global);
  assert.equal(await findCommand("mistyped", folders, searchPath), undefined);
});
