// The plan: before and after, the risks, each change, the fields, the policies and the tests.

import { alertOf, ask, button, fill, h, later, number, prose, stored } from "./page.js";

const SIGNS = { "+": "added", "-": "removed", "@": "gap" };

export async function review(main, { file, workspace, go }) {
  const local = stored(`choices:${workspace.id}:${file}`);
  const choices = local.get() ?? { allow: [], declined: [], names: {}, ticks: {} };
  const opened = new Set();
  let shown;
  let round = 0;
  let planning;

  async function refresh() {
    const own = ++round;
    main.setAttribute("aria-busy", "true");
    const result = await ask("review", { file, choices }).finally(() => own === round && main.removeAttribute("aria-busy"));
    if (own !== round) return;
    local.set(choices);
    shown = result;
    draw();
  }

  const choose = (change) => (event) => {
    change(event.target);
    alertOf("");
    return (planning = refresh());
  };
  const toggled = (list, item, isOn) => [...list.filter((each) => each !== item), ...(isOn ? [item] : [])];
  const more = (key, summary, ...children) =>
    h("details", { open: opened.has(key), ontoggle: (event) => (event.target.open ? opened.add(key) : opened.delete(key)) }, h("summary", { id: `more:${key}` }, summary), children);

  async function apply() {
    await planning; // clicking here may have ended the edit of a name
    try {
      await ask("apply", { file, choices, digest: shown.digest });
    } catch (refusal) {
      if (refusal.status === 409) await refresh();
      throw refusal;
    }
    local.set({ ...choices, names: {}, ticks: {} });
    go("carry");
  }

  function meter(value, most, kind) {
    const bar = h(`i.${kind}`);
    bar.style.width = `${(100 * value) / Math.max(most, 1)}%`;
    return h("span.meter", { "aria-hidden": "true" }, bar);
  }

  function outline(blocks, most, kind) {
    const rows = blocks.map((block) => [
      block.asks.length > 0 && h("li.asks", {}, "Asks for ", block.asks.map((name, at) => [at ? ", " : "", h("code", {}, name)])),
      block.is_confirmed && h("li.asks", {}, "Asks to confirm"),
      {
        action: () => h("li.runs", {}, h("code", {}, block.label),
          block.tokens != null && [h("span.count", {}, number(block.tokens), block.is_assumed && " (assumed)"), meter(block.tokens, most, kind)]),
        content: () => h("li.says", {}, `Says “${block.label}”`),
        exit: () => h("li.says", {}, "Exits"),
        decision: () => block.cases.map((each) => h("li", {}, each.label ? ["If ", h("code", {}, each.label)] : "Otherwise", outline(each.blocks, most, kind))),
      }[block.kind](),
    ]);
    return h("ol.outline", {}, rows);
  }

  function versions() {
    const most = Math.max(...shown.versions.map((each) => each.tokens));
    return h("div.pair", {}, shown.versions.map((version, at) => {
      const kind = version.tokens < shown.versions[0].tokens ? "after" : "today";
      return h("section.card", { "aria-label": at ? "After" : "Today" },
        h("div.head", {}, h("h2", {}, at ? "After" : "Today"), h(`span.total.${kind}`, {}, number(version.tokens), h("small", {}, " tokens"))),
        outline(version.blocks, most, kind),
        h("h3", {}, "In the context window, by turn"),
        h("ol.outline", {}, version.turns.map((tokens, turn) =>
          h("li.turn", {}, `Turn ${turn + 1}${turn + 1 === version.turns.length ? " and later" : ""}`, h("span.count", {}, number(tokens)), meter(tokens, most, kind)))));
    }));
  }

  function risks() {
    return h("section.card", {}, h("h2", {}, "What may change"),
      h("p.faint", {}, "With nothing switched on, only changes that are checked to be safe are made."),
      h("div.pair", {}, shown.risks.map((risk) =>
        h("label.switch", {},
          h("input", {
            type: "checkbox", role: "switch", id: `risk:${risk.name}`, checked: risk.is_fixed || choices.allow.includes(risk.name), disabled: risk.is_fixed,
            onchange: choose((box) => (choices.allow = toggled(choices.allow, risk.name, box.checked))),
          }),
          h("span", {}, h("strong", {}, risk.title), h("span.faint", {}, risk.text, risk.is_fixed && " Your settings allow it."))))));
  }

  function change({ key, id, message, fix }, at) {
    const isDeclined = choices.declined.includes(id);
    const accept = h("input", {
      type: "checkbox", id: `change:${key}:${at}`, checked: fix.included, disabled: fix.needs.length > 0 && !isDeclined,
      onchange: choose((box) => (choices.declined = toggled(choices.declined, id, !box.checked))),
    });
    const name = choices.names[key] ?? fix.new_name;
    return h(`section.card.change.${fix.included ? "" : "off"}`, {},
      h("label.switch", {}, accept, h("span", {}, h("strong", {}, prose(fix.title)), h("span.faint", {}, fix.saving))),
      h("p", {}, prose(message)),
      fix.needs.length > 0 && h("p.note.warning", {}, `To make this change, switch on: ${fix.risks.join("; ")}.`),
      name && nameField(key, name),
      more(key + at, "What changes, and what was checked",
        h("ul", {}, fix.notes.map((note) => h("li", {}, prose(note)))),
        h("pre", { tabIndex: 0 }, fix.diff.map(([sign, line]) => h(`span.${SIGNS[sign] ?? "kept"}`, {}, `${sign === "@" ? "" : sign} ${line}`)))));
  }

  const rename = (key) => choose((box) => (box.value.trim() ? (choices.names[key] = box.value.trim()) : delete choices.names[key]));

  const nameField = (key, value) =>
    h("div.field.short", {}, h("label", { htmlFor: `name:${key}` }, "Name of the new compound action"), h("input.code", { id: `name:${key}`, value, onchange: rename(key), spellcheck: false }));

  function reply({ action, today, after, rows }) {
    const leaves = rows.filter((row) => row.is_leaf);
    const ticked = new Set(choices.ticks[action] ?? leaves.filter((row) => row.is_shown).map((row) => row.path));
    const set = (paths) => choose(() => (paths ? (choices.ticks[action] = paths) : delete choices.ticks[action]));
    const lines = rows.map((row) => {
      const own = leaves.filter(({ path }) => path === row.path || path.startsWith(`${row.path}.`) || path.startsWith(`${row.path}[`));
      const free = own.filter((each) => !each.is_fixed).map((each) => each.path);
      const count = own.filter((each) => ticked.has(each.path)).length;
      const onchange = choose((box) => (choices.ticks[action] = [...[...ticked].filter((path) => !free.includes(path)), ...(box.checked ? free : [])]));
      const label = h("label.choice", {},
        h("input", { type: "checkbox", id: `field:${action}:${row.path}`, checked: count === own.length, indeterminate: count > 0 && count < own.length, disabled: !free.length, onchange }),
        h("code", {}, row.label));
      label.style.paddingLeft = `${1.4 * row.depth}em`;
      const remark = !row.is_leaf ? "" : row.is_shown && !ticked.has(row.path) ? "It stays, since it is read or a mapper names it" : `Suggested to ${row.is_suggested ? "stay" : "go"}: ${row.why}`;
      return h("tr", {}, h("td", {}, label), h("td.count", {}, number(row.tokens)), h("td", {}, h("code.faint", {}, row.value)), h("td.faint", {}, prose(remark)));
    });
    return h("section.card", { "aria-label": action },
      more(`reply:${action}`, [h("code", {}, action), h("span.count", {}, `${number(today)} → about ${number(after)} tokens`)],
        h("p", {},
          button("Tick the suggested fields", set(leaves.filter((row) => row.is_suggested).map((row) => row.path)), { id: `suggest:${action}` }), " ",
          choices.ticks[action] && button("Forget my ticks", set(null))),
        h("div.scroll", {}, h("table", {}, h("tr", {}, ["Field", "Tokens", "In the sample", "Why"].map((each) => h("th", {}, each))), lines))));
  }

  function policy({ slot, message }) {
    const verdict = h("p", { role: "status" });
    const attempt = later(async (value) => {
      const result = value ? await ask("try", { file, choices, slot, value }) : {};
      const texts = { in: "It is accepted.", out: `It is rejected. The user is told: “${message}”`, unknown: result.why };
      fill(verdict, result.verdict && h(`span.note.${result.verdict === "in" ? "good" : "warning"}`, {}, texts[result.verdict]));
    }, 250);
    return h("div.field", {}, h("label", { htmlFor: `try:${slot}` }, "Try a value for ", h("code", {}, slot)),
      h("input.code", { id: `try:${slot}`, autocomplete: "off", oninput: (event) => attempt(event.target.value) }), verdict);
  }

  function tests() {
    return h("section.card", {}, h("h2", {}, "The plugin's tests, after these changes"),
      !shown.tests.length && h("p.faint", {}, prose("It has none. `refactor test --record` writes the first ones.")),
      shown.tests.map((test) => [
        h("p", {}, h(`span.note.${test.status === "passed" ? "good" : "error"}`, {}, test.status), " ", test.name),
        test.lines.length > 0 && h("pre", { tabIndex: 0 }, test.lines.map((line) => h("span", {}, line))),
      ]));
  }

  function draw() {
    const changes = shown.findings.filter((each) => each.fix);
    const others = shown.findings.filter((each) => !each.fix);
    fill(
      main,
      h("h1", {}, "Review the changes"),
      h("p.lead", { id: "headline", role: "status" }, shown.headline),
      shown.errors.map((each) => h("p.note.error", {}, prose(each))),
      versions(),
      risks(),
      changes.length > 0 && [h("h2", {}, "Changes"), changes.map(change)],
      shown.splits.length > 0 && [h("h2", {}, "Why some actions are not joined"), h("section.card", {}, h("ul", {}, shown.splits.map((each) => h("li", {}, prose(each[0].toUpperCase() + each.slice(1))))))],
      others.length > 0 && [h("h2", {}, "For you to decide"), h("section.card", {}, others.map((each) => [
        h(`p.note.${each.severity}`, {}, prose(each.message)),
        each.key in choices.names && nameField(each.key, choices.names[each.key]),
      ]))],
      shown.replies.length > 0 && [h("h2", {}, "Fields that the model gets"), shown.replies.map(reply)],
      shown.policies.length > 0 && h("section.card", {}, h("h2", {}, "Validation policies"), h("div.pair", {}, shown.policies.map(policy))),
      tests(),
      h("div.bar", {},
        h("span", {}, h("strong", {}, `${shown.versions.map((each) => number(each.tokens)).join(" → ")} tokens`)),
        button("Apply, and carry back", apply, { id: "apply", disabled: !shown.has_changes }, "primary")),
    );
  }

  fill(main, h("p.lead", {}, "Planning…"));
  await refresh();
  return { close: () => ++round };
}
