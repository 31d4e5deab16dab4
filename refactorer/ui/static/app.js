// The start screen, and moving between screens. The address after `#` holds the screen and the file.

import { carryBack } from "./carry.js";
import { enter } from "./enter.js";
import { alertOf, ask, button, fill, h, prose, Refusal } from "./page.js";
import { review } from "./review.js";

const SCREENS = { enter: ["1. Enter", enter], review: ["2. Review", review], carry: ["3. Carry back", carryBack] };
const address = (screen, file) => `#${screen}/${encodeURIComponent(file)}`;
let current = {};

async function show() {
  const [screen, name] = location.hash.slice(1).split("/");
  const main = h("div");
  const workspace = await ask("start");
  const file = name && decodeURIComponent(name);
  current.close?.();
  alertOf("");
  const go = (next) => (location.hash = address(next, file));
  const leave = (next) => (event) => {
    if (next === screen || !current.isDirty?.()) return;
    event.preventDefault();
    alertOf("The form is not saved yet, and the next steps work on the saved file.", button("Save, and go on", async () => (await current.save()) && go(next)));
  };
  const steps = Object.entries(SCREENS).map(([key, [label]]) =>
    h("a", { href: address(key, file), onclick: leave(key), "aria-current": key === screen ? "step" : null }, label),
  );
  fill(
    document.getElementById("top"),
    h("a.brand", { href: "#" }, h("img", { src: "icon.svg", alt: "" }), "refactor"),
    h("span.place", {}, file ?? workspace.folder),
    file && h("nav", { "aria-label": "Steps" }, steps),
  );
  fill(document.getElementById("main"), main);
  current = (await (SCREENS[screen]?.[1] ?? start)(main, { file, workspace, go })) ?? {};
  document.getElementById("main").focus({ preventScroll: true });
  scrollTo(0, 0);
}

function start(main, { workspace }) {
  const name = h("input", { id: "new-name", required: true, pattern: "[A-Za-z_][A-Za-z0-9_]*", placeholder: "book_a_room", title: "Letters, digits and _" });
  const create = (event) => {
    event.preventDefault();
    location.hash = address("enter", `${name.value}.yaml`);
  };
  const example = async () => (location.hash = address("enter", (await ask("example")).file));
  const plugins = workspace.plugins.map((each) =>
    h("li", {}, h("a.card.link", { href: address("enter", each.file) },
      h("strong", {}, each.name), h("span.faint", {}, each.file),
      h(each.problem ? "span.bad" : "span", {}, prose(each.problem ?? each.description)))),
  );
  fill(
    main,
    h("h1", {}, "Give your assistant its memory back"),
    h("p.lead", {}, "Copy a plugin in from Agent Studio, see what it can do without, and carry the changes back. Nothing leaves this machine."),
    h("div.pair", {},
      h("form.card", { onsubmit: create },
        h("h2", {}, "Enter a plugin"),
        h("label", { htmlFor: name.id }, "The name of its process"),
        h("div.row", {}, name, h("button.primary", {}, "Start"))),
      h("section.card", {},
        h("h2", {}, "Or look at an example first"),
        h("p", {}, "It books a desk, and has a saved reply for each action."),
        button("Open the example", example))),
    plugins.length > 0 && [h("h2", {}, "In this folder"), h("ul.plain", {}, plugins)],
  );
}

addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Refusal) {
    event.preventDefault();
    alertOf(event.reason.message);
  }
});
addEventListener("hashchange", show);
show();
