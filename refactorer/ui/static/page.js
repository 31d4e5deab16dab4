// What every screen uses. Text only ever enters the page as text nodes.

export function h(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(properties ?? {})) {
    if (/^(aria|data)-|^(role|list)$/.test(name)) {
      if (value != null) element.setAttribute(name, value);
    } else {
      element[name] = value;
    }
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((each) => each || each === 0);

// What stands between backticks is code.
export const prose = (text) => text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? h("code", {}, part) : part));

export const number = (value) => value.toLocaleString("en");

export const button = (label, onclick, properties = {}, kind = "") =>
  h(`button.${kind}`, { type: "button", onclick, ...properties }, label);

export function fill(element, ...children) {
  const focused = document.activeElement?.id;
  element.replaceChildren(...present(children));
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

export function alertOf(message, ...actions) {
  fill(document.getElementById("alert"), message && h("p", {}, h("span", {}, prose(message)), actions));
}

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

const STOPPED =
  "The workbench has stopped. What you typed is kept in this browser: run `refactor ui` again, and open the address that it prints.";

export async function ask(command, body = {}) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${command}`, options).catch(() => null);
  if (!response) throw new Refusal(STOPPED, 0);
  if (response.ok) return response.json();
  const { error } = await response.json().catch(() => ({}));
  const fallback = { 403: STOPPED, 413: "That is too large. A file may have up to 10 MB." }[response.status];
  throw new Refusal(error ?? fallback ?? "The workbench failed, which is its own bug. What you typed is kept.", response.status);
}

// A value that outlasts a reload. A full or disabled store only loses that.
export function stored(key) {
  return {
    get: () => JSON.parse(localStorage.getItem(key)),
    set(value) {
      try {
        value == null ? localStorage.removeItem(key) : localStorage.setItem(key, JSON.stringify(value));
        return true;
      } catch {
        return false;
      }
    },
  };
}

export function later(work, milliseconds) {
  let timer;
  const start = (...given) => {
    clearTimeout(timer);
    timer = setTimeout(work, milliseconds, ...given);
  };
  start.cancel = () => clearTimeout(timer);
  return start;
}
