// The form, laid out like Agent Studio's editor. A field's id is its place in the form, such as `blocks.0.input_mapper`.

import { alertOf, ask, button, fill, h, later, prose, stored } from "./page.js";

const TYPES = ["string", "integer", "number", "boolean", "object", "User", "File", "Ticket", "List[string]", "List[User]", "List[object]"];
const INFERENCE = { "": "Not set", infer_if_available: "Infer if Available", always_ask: "Always Ask", always_infer: "Always Infer" };
const TITLES = { action: "Action activity", decision: "Decision policy", content: "Content activity", exit: "Exit", other: "Activity of an unknown kind" };
const newSlot = (name = "") => ({ id: null, name, data_type: "string", options: [] });
const newCase = () => ({ id: null, condition: "", blocks: [] });
const NEW_BLOCKS = {
  action: () => ({ action_name: "", confirmation: "", waits: true }),
  decision: () => ({ cases: [newCase()], default: [] }),
  content: () => ({ text: "" }),
  exit: () => ({}),
};

export async function enter(main, { file, workspace, go }) {
  const local = stored(`draft:${workspace.id}:${file}`);
  const loaded = await ask("load", { file });
  const kept = [local.get(), loaded.draft].filter(Boolean).sort((one, other) => other.time - one.time)[0];
  let draft = kept ?? loaded.saved;
  let checked = { notes: [], proposals: [], questions: [], actions: [] };
  let isDirty = Boolean(kept);
  let round = 0;
  const deleted = [];
  const opened = new Set();
  const status = h("span.faint", { role: "status" });
  const pasting = h("div");

  async function check() {
    const own = ++round;
    if (isDirty) await ask("keep", { file, draft });
    const result = await ask("check", { file, draft });
    if (own !== round) return;
    const shape = (each) => JSON.stringify(each.actions.map((action) => [action.name, action.is_compound]));
    const isNew = shape(result) !== shape(checked);
    checked = result;
    if (isNew) drawPasting();
    drawNotes();
  }
  const checkSoon = later(check, 350);

  function changed() {
    draft.time = Date.now();
    isDirty = true;
    local.set(draft);
    status.textContent = "Not saved yet. What you type is kept.";
    checkSoon();
  }

  function restructured(focus) {
    checked = { ...checked, notes: [], proposals: [], questions: [] };
    changed();
    draw();
    if (focus) document.getElementById(focus)?.focus();
  }

  async function save(overwrites = false) {
    if (!isDirty && draft.base) return true;
    checkSoon.cancel();
    try {
      draft = await ask("save", { file, draft, overwrites });
    } catch (refusal) {
      const choices = [button("Keep their version", discard), button("Replace it with mine", () => save(true))];
      if (refusal.status === 422) await check();
      alertOf(refusal.message, refusal.status === 409 && choices);
      main.querySelector("[aria-invalid]")?.focus();
      return false;
    }
    await restart("Saved.");
    return true;
  }

  async function discard() {
    checkSoon.cancel();
    await ask("keep", { file, draft: null });
    draft = (await ask("load", { file })).saved;
    await restart("This is the file as it is saved.");
  }

  async function restart(message) {
    local.set(null);
    isDirty = false;
    deleted.length = 0;
    checked = { ...checked, actions: [] };
    alertOf("");
    draw();
    await check();
    status.textContent = message;
  }

  // What was pasted for an action goes with it when its name is corrected.
  function followRename(old, name) {
    for (const pasted of [draft.replies, draft.steps]) {
      if (pasted[old] && !pasted[name]) pasted[name] = { ...pasted[old], seen: "" };
    }
    drawPasting();
    changed();
  }

  // Fields

  const notesAt = (at) => h("div.notes", { id: `${at}:notes`, "data-notes": at });

  function field(item, key, at, label, { rows, hint, code, list } = {}) {
    const id = at ? `${at}.${key}` : key;
    const control = h(`${rows ? "textarea" : "input"}.${code ? "code" : ""}`, {
      id, list, value: item[key] ?? "", placeholder: hint ?? "", spellcheck: !code, autocomplete: "off", "aria-describedby": `${id}:notes`,
      ...(rows && { rows }),
      oninput: () => {
        item[key] = control.value;
        changed();
      },
    });
    if (key.includes("action")) {
      let name = control.value;
      control.onchange = () => (followRename(name.trim(), control.value.trim()), (name = control.value));
    }
    return h("div.field", {}, h("label", { htmlFor: id }, label), control, notesAt(id));
  }

  function choice(type, id, label, isOn, onchange, name = "") {
    return h("label.choice", {}, h("input", { type, id, name, checked: isOn, onchange: (event) => (onchange(event.target.checked), changed()) }), label);
  }

  function more(key, label, isFilled, ...children) {
    const ontoggle = (event) => (event.target.open ? opened.add(key) : opened.delete(key));
    return h("details", { open: Boolean(isFilled) || opened.has(key), ontoggle }, h("summary", {}, label), children);
  }

  function tools(list, index, place, noun) {
    const move = (step) => () => {
      list.splice(index + step, 0, ...list.splice(index, 1));
      const to = `${place}.${index + step}`;
      restructured(`${to}:${(step < 0 ? index > 1 : index + 2 === list.length) ? "up" : "down"}`);
    };
    const remove = () => {
      deleted.push([list, index, ...list.splice(index, 1)]);
      restructured("restore");
    };
    return h("span.tools", {},
      button("↑", move(-1), { id: `${place}.${index}:up`, disabled: !index, "aria-label": `Move this ${noun} up` }, "quiet"),
      button("↓", move(1), { id: `${place}.${index}:down`, disabled: index === list.length - 1, "aria-label": `Move this ${noun} down` }, "quiet"),
      button("Delete", remove, { "aria-label": `Delete this ${noun}` }, "quiet"));
  }

  function restore() {
    const [list, index, item] = deleted.pop();
    list.splice(index, 0, item);
    restructured();
  }

  const adder = (label, list, make, focus) =>
    button(`+ ${label}`, () => restructured(focus(list.push(make()) - 1)), {}, "add");

  // Slots

  function slotCard(slot, index, slots) {
    const at = `slots.${index}`;
    const policies = { ...INFERENCE, ...(slot.inference_policy && { [slot.inference_policy]: INFERENCE[slot.inference_policy] ?? slot.inference_policy }) };
    const inference = h("select", { id: `${at}.inference_policy`, onchange: () => ((slot.inference_policy = inference.value), changed()) },
      Object.entries(policies).map(([value, label]) => h("option", { value, selected: value === (slot.inference_policy ?? "") }, label)));
    const options = slot.options.map((option, number) =>
      h("div.row.option", {},
        field(option, "label", `${at}.options.${number}`, "Display value"),
        field(option, "value", `${at}.options.${number}`, "Raw value", { code: true }),
        tools(slot.options, number, `${at}.options`, "option")));
    return h("section.card", { "aria-label": `Slot ${index + 1}`, "data-place": at },
      h("div.head", {}, h("h3", {}, `Slot ${index + 1}`), tools(slots, index, "slots", "slot")),
      h("div.pair", {}, field(slot, "name", at, "Name", { code: true }), field(slot, "data_type", at, "Data type", { code: true, list: "types" })),
      field(slot, "description", at, "Slot description", { rows: 2 }),
      more(`${at}.policy`, "Validation, inference and fallback", slot.rule || slot.error_message || slot.inference_policy || slot.fallback,
        h("div.pair", {},
          field(slot, "rule", at, "Validation policy", { rows: 1, code: true }),
          field(slot, "error_message", at, "Validation message", { rows: 1 }),
          h("div.field", {}, h("label", { htmlFor: inference.id }, "Inference policy"), inference),
          field(slot, "fallback", at, "Fallback value", { code: true }))),
      more(`${at}.resolver`, "Resolver strategy", options.length || slot.resolver_action || slot.strategy_mapping,
        h("h4", {}, "Static method"), options,
        adder("Option", slot.options, () => ({ id: null, label: "", value: "" }), (number) => `${at}.options.${number}.label`),
        h("h4", {}, "Dynamic method"),
        h("div.pair", {},
          field(slot, "resolver_action", at, "Resolver action", { code: true }),
          field(slot, "strategy_mapping", at, "Strategy mapping", { rows: 1, code: true }),
          field(slot, "resolver_input", at, "Resolver input mapping", { rows: 1, code: true }),
          field(slot, "resolver_output", at, "Resolver output mapping", { rows: 1, code: true }))),
      notesAt(at));
  }

  // Activities

  function requiredSlots(block, at) {
    const names = [...new Set([...block.required_slots, ...draft.form.slots.map((slot) => slot.name.trim()).filter(Boolean)])];
    const toggle = (name) => (isOn) => {
      block.required_slots = [...block.required_slots.filter((each) => each !== name), ...(isOn ? [name] : [])];
    };
    return [
      h("legend", {}, "Required slots, in the order that you tick them"),
      names.map((name) => choice("checkbox", `${at}:slot:${name}`, h("code", {}, name), block.required_slots.includes(name), toggle(name))),
      !names.length && h("span.faint", {}, "There is no slot yet."),
    ];
  }

  function blockCard(block, index, blocks, place) {
    const at = `${place}.${index}`;
    const required = h("fieldset", { "data-required": at }, requiredSlots(block, at));
    const answer = (value, label) => choice("radio", `${at}:confirm:${value}`, label, block.confirmation === value, () => (block.confirmation = value), `${at}:confirm`);
    const contents = {
      action: () => [
        h("div.pair", {}, field(block, "action_name", at, "Action", { code: true }), field(block, "output_key", at, "Output key", { code: true })),
        h("div.pair", {},
          field(block, "input_mapper", at, "Input mapping", { rows: 2, code: true, hint: "Paste it as it is" }),
          field(block, "output_mapper", at, "Output mapping", { rows: 2, code: true, hint: "Leave it empty if there is none" })),
        required,
        h("div.pair", {},
          h("fieldset", {}, h("legend", {}, "Does the user confirm it first?"), answer("yes", "Yes"), answer("no", "No"), notesAt(`${at}.confirmation`)),
          h("fieldset", {}, h("legend", {}, "Execution"), choice("checkbox", `${at}:waits`, "Wait for it to finish", block.waits, (isOn) => (block.waits = isOn)))),
      ],
      content: () => [field(block, "text", at, "Text", { rows: 2 }), required],
      decision: () => [
        required,
        block.cases.map((each, number) =>
          h("section.branch", { "aria-label": `Case ${number + 1}`, "data-place": `${at}.cases.${number}` },
            h("div.head", {}, h("h4", {}, `Case ${number + 1}`), tools(block.cases, number, `${at}.cases`, "case")),
            field(each, "condition", `${at}.cases.${number}`, "Condition", { rows: 1, code: true }),
            blockList(each.blocks, `${at}.cases.${number}.blocks`))),
        adder("Case", block.cases, newCase, (number) => `${at}.cases.${number}.condition`),
        h("section.branch", { "aria-label": "Default" }, h("h4", {}, "Default"), blockList(block.default, `${at}.default`)),
      ],
    }[block.kind];
    return h(`section.card.${block.kind}`, { "aria-label": `${TITLES[block.kind]} ${index + 1}`, "data-place": at },
      h("div.head", {}, h("h3", {}, TITLES[block.kind]), tools(blocks, index, place, "activity")),
      contents?.(), notesAt(at));
  }

  function blockList(blocks, place) {
    const first = { action: ".action_name", decision: ".cases.0.condition", content: ".text", exit: ":up" };
    const adders = Object.entries(NEW_BLOCKS).map(([kind, make]) =>
      adder(TITLES[kind], blocks, () => ({ id: null, kind, required_slots: [], ...make() }), (index) => `${place}.${index}${first[kind]}`));
    return [blocks.map((each, index) => blockCard(each, index, blocks, place)), h("div.adders", { "data-list": place }, adders)];
  }

  // What is pasted for each action

  function box(kind, action, label, hint) {
    const id = `${kind}.${action.name}`;
    const control = h("textarea.code", {
      id, rows: 3, placeholder: hint, spellcheck: false, value: (draft[kind][action.name] ?? action[kind]).text, "aria-describedby": `${id}:notes`,
      oninput: () => {
        draft[kind][action.name] = { text: control.value, seen: (draft[kind][action.name] ?? action[kind]).seen };
        changed();
      },
    });
    return [control, h("div.field", {}, h("label", { htmlFor: id }, label), control, notesAt(id))];
  }

  function actionCard(action) {
    const [reply, replyField] = box("replies", action, "Its reply", "Press Test on the action, and paste the body here");
    const [, stepsField] = box("steps", action, "Its steps", "steps:");
    const said = h("ul.said", { role: "status" });
    const scrub = async () => {
      const result = await ask("scrub", { text: reply.value });
      reply.value = result.text;
      reply.oninput();
      fill(said, (result.said.length ? result.said : ["Nothing had to be replaced."]).map((line) => h("li", {}, line)));
    };
    const hasSteps = action.is_compound || draft.steps[action.name]?.text;
    return h("section.card", { "aria-label": action.name },
      h("h3", {}, h("code", {}, action.name)),
      !action.is_compound && [replyField, h("p.faint", {}, button("Replace personal values", scrub), " The reply is saved in this folder, so do this if it is about a real person."), said],
      more(`steps.${action.name}`, "It is a compound action", hasSteps, stepsField));
  }

  function drawPasting() {
    const focused = document.activeElement;
    const selection = pasting.contains(focused) && [focused.selectionStart, focused.selectionEnd];
    fill(pasting, checked.actions.map(actionCard), !checked.actions.length && h("p.faint", {}, "Each action that you name above appears here."));
    if (selection) document.activeElement.setSelectionRange?.(...selection);
  }

  // What the engine says

  const itemAt = (at) => at.split(".").reduce((item, key) => item?.[key], draft.form);

  function proposal({ at, slot, is_new }) {
    const accept = () => {
      if (is_new) draft.form.slots.push(newSlot(slot));
      itemAt(at).required_slots.push(slot);
      restructured(`${at}:slot:${slot}`);
    };
    const text = is_new ? `This reads \`data.${slot}\`, which is not a slot or an output key.` : `This reads the slot \`${slot}\`, which is not collected yet.`;
    return h("p.note.proposal", {}, h("span", {}, prose(text)), button(is_new ? `Add the slot ${slot}` : `Require ${slot} here`, accept));
  }

  function drawNotes() {
    const questions = checked.questions.filter((at) => itemAt(at)?.confirmation === "").map((at) => ({
      at: `${at}.confirmation`, severity: "warning", message: "This action may change something. Check in the editor whether it is confirmed, since that decides what can be folded.",
    }));
    const places = new Set([...main.querySelectorAll("[data-notes]")].map((each) => each.dataset.notes));
    const home = (at) => (places.has(at) || !at.includes(".") ? at : home(at.slice(0, at.lastIndexOf("."))));
    for (const element of main.querySelectorAll("[data-notes]")) {
      const at = element.dataset.notes;
      const notes = [...checked.notes, ...questions].filter((each) => home(each.at) === at);
      fill(element, notes.map((each) => h(`p.note.${each.severity}`, {}, prose(each.message))), checked.proposals.filter((each) => each.at === at).map(proposal));
      const control = document.getElementById(at);
      notes.some((each) => each.severity === "error") ? control?.setAttribute("aria-invalid", "true") : control?.removeAttribute("aria-invalid");
      if (notes.length) element.closest("details")?.setAttribute("open", "");
    }
    for (const element of main.querySelectorAll("[data-required]")) {
      fill(element, requiredSlots(itemAt(element.dataset.required), element.dataset.required));
    }
  }

  function draw() {
    const { form } = draft;
    drawPasting();
    fill(
      main,
      h("h1", {}, "Enter the plugin"),
      h("p.lead", {}, "Open the process in Agent Studio, and copy it from top to bottom. Leave out nothing that reads a slot or an output."),
      h("datalist", { id: "types" }, TYPES.map((value) => h("option", { value }))),
      h("section.card", {},
        field(form, "name", "", "Process name", { code: true }),
        field(form, "description", "", "Plugin description", { rows: 2, hint: "What it does, and what it tells the user" })),
      h("h2", {}, "Activities"),
      blockList(form.blocks, "blocks"),
      h("h2", {}, "Slots"),
      form.slots.map(slotCard),
      h("div.adders", {}, adder("Slot", form.slots, newSlot, (index) => `slots.${index}.name`)),
      h("h2", {}, "Replies and compound actions"),
      h("p", {}, "Most of the tokens are in replies. With one for each action, the figures are measured and fields can be chosen."),
      pasting,
      h("div.bar", {}, status,
        deleted.length > 0 && button("Undo the delete", restore, { id: "restore" }),
        button("Save", () => save(), { id: "save" }),
        button("Save and review", async () => (await save()) && go("review"), {}, "primary")),
    );
    drawNotes();
  }

  draw();
  await check();
  if (kept) alertOf("This is what you typed last time. It is not saved yet.", loaded.saved.base && button("Discard it", discard));
  return { save, isDirty: () => isDirty || !draft.base, close: () => (checkSoon.cancel(), ++round) };
}
