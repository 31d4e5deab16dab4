// The checklist, one step at a time.

import { ask, button, fill, h, prose } from "./page.js";

export async function carryBack(main, { file, go }) {
  const checklist = await ask("checklist", { file });
  const heading = h("h1", {}, "Carry the changes back");
  if (!checklist) {
    return fill(main, heading, h("p.lead", {}, "There is nothing to carry back until you have applied a change."), button("Go to the review", () => go("review")));
  }
  const tasks = checklist.sections.flatMap((section) => section.tasks.map((task) => ({ ...task, section })));
  const ticks = new Set(checklist.ticks);
  const firstOpen = () => [...tasks.keys()].find((at) => !ticks.has(at)) ?? tasks.length;
  let at = firstOpen();

  async function tick(isDone) {
    const next = new Set(ticks);
    isDone ? next.add(at) : next.delete(at);
    await ask("tick", { file, ticks: [...next] });
    isDone ? ticks.add(at) : ticks.delete(at);
    draw(isDone ? firstOpen() : at);
  }

  async function undo() {
    await ask("undo", { file });
    go("review");
  }

  function copyable(label, text, id) {
    const copy = button("Copy", async () => {
      await navigator.clipboard.writeText(text);
      copy.textContent = "Copied";
    }, { id, "aria-label": `Copy ${label.toLowerCase()}` });
    return h("div.field", {}, h("div.head", {}, h("h3", {}, label), copy), h("pre", { tabIndex: 0 }, h("span", {}, text)));
  }

  function step(task) {
    return [
      h("p.faint", {}, `Step ${at + 1} of ${tasks.length} · `, prose(task.section.title), task.section.advice && `. ${task.section.advice}`),
      task.where.length > 0 && h("p.where", {}, "In Agent Studio, open ", task.where.map((each, index) => [index ? " › " : "", h("strong", {}, each)])),
      h("h2", { id: "step" }, prose(`${task.do}.`)),
      task.settings.length > 0 && h("ul", {}, task.settings.map((each) => h("li", {}, prose(each)))),
      task.paste && copyable("The new text", task.paste.value, "copy"),
      task.old && h("details", {}, h("summary", {}, "To go back"), copyable("The old text", task.old.value, "copy-old")),
      h("p.row", {},
        button("Back", () => draw(at - 1), { id: "back", disabled: !at }),
        ticks.has(at) ? button("Mark as not done", () => tick(false), { id: "done" }) : button("Done, next", () => tick(true), { id: "done" }, "primary")),
    ];
  }

  function draw(next) {
    at = next;
    const items = tasks.map((task, index) =>
      h("li", {}, button([h("span.tick", { "aria-label": ticks.has(index) ? "Done:" : "To do:" }, ticks.has(index) ? "✓" : index + 1), h("span", {}, prose(task.do))],
        () => draw(index), { id: `task:${index}`, "aria-current": index === at ? "step" : null }, ticks.has(index) ? "done" : "")));
    fill(
      main,
      heading,
      h("p.lead", {}, "Your files are changed, and your tenant is not. In this order, the live plugin keeps working at every step."),
      checklist.edited.map((name) =>
        h("p.note.error", {}, prose(`You have edited \`${name}\` since these steps were made. They do not have those edits, so compare each text with the form before you paste it.`))),
      h("progress", { max: tasks.length, value: ticks.size, "aria-label": "Steps done" }),
      h("div.steps", {},
        h("section.card", { "aria-live": "polite" }, tasks[at] ? step(tasks[at]) : [h("h2", {}, "All done"), h("p", {}, "Your tenant now has the plugin as it is in your files.")]),
        h("nav", { "aria-label": "All steps" }, h("ol.plain", {}, items))),
      h("p", {}, button("Undo the changes to my files", undo), h("span.faint", {}, " This does not touch what you have already pasted into Agent Studio.")),
    );
  }

  draw(at);
}
