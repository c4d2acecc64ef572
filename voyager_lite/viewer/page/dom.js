// Building elements. Every string becomes a text node, so nothing from a run is ever read as HTML.

export const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    // As a property, a handler that happened to return false would cancel its event.
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== undefined) element.setAttribute(name, value);
  }
  return fill(element, children);
}

/**
 * Replace an element's children. Lists are flattened, and whatever is falsy is left out. Leading
 * children that are there already are not touched, so they keep the focus and their scroll position.
 */
export function fill(element, ...children) {
  const wanted = children.flat(Infinity).filter(Boolean);
  const present = [...element.childNodes];
  let same = 0;
  while (same < present.length && present[same] === wanted[same]) same++;
  present.slice(same).forEach((child) => child.remove());
  element.append(...wanted.slice(same));
  return element;
}

/** An element, from a tag with classes such as "p.note.bad". */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = filled(document.createElement(tag), attributes, children);
  element.classList.add(...classes.filter(Boolean));
  return element;
}

export const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const section = (title, ...children) => h("section", {}, h("h2", {}, title), children);
export const empty = (text) => h("p.empty", {}, text);
export const badge = (tone, text) => h(`span.badge.${tone}`, {}, text);
/** Text in which whatever is between backticks is set as code. */
export const withCode = (text) => text.split(/`([^`\n]+)`/).map((part, i) => (i % 2 ? h("code", {}, part) : part));
export const spaced = (name) => name.replaceAll("_", " ");
export const number = (value, options) => value.toLocaleString("en", options);
export const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export const table = (titles, rows) =>
  h("table", {},
    h("tr", {}, titles.map((title) => h("th", {}, title))),
    rows.map((cells) => h("tr", {}, cells.map((cell) => h("td", {}, cell)))));
