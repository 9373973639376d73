// What the other modules share: finding elements, asking the server, redrawing, and messages.

export const one = (selector, root = document) => root.querySelector(selector);
export const all = (selector, root = document) => [...root.querySelectorAll(selector)];

/** Nobody reacts faster than this, so a key within it was meant for what was there before. */
export const GLANCE_MS = 250;

export const isTyping = (event) => event.target.matches("input:not([type=checkbox]), textarea, select");
export const hasModifier = (event) => event.ctrlKey || event.metaKey || event.altKey;

/** The second half of a double click would land on whatever has moved into the button's place. */
export const isRepeat = (click) => click.detail > 1;

/** Handle an event on whatever matches the selector, now or later. */
export function on(type, selector, handle) {
  document.addEventListener(type, async (event) => {
    const element = event.target.closest?.(selector);
    try {
      if (element) await handle(element, event);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      toast(error.message);
    }
  }, true);
}

/** Run `handle` whenever a page, or a new part of one, is in place. */
export function whenDrawn(handle) {
  document.addEventListener("drawn", handle);
}

/** The server said no, or is gone. The message is for the person to read. */
export class Refusal extends Error {}

/** The server did not decide, so the request is worth making again. */
export class NoAnswer extends Refusal {}

/** For work that nobody is waiting for, such as hints: the page does without. */
export function ignoreRefusal(error) {
  if (!(error instanceof Refusal)) throw error;
}

async function request(url, options, read) {
  try {
    const response = await fetch(new URL(url, location.origin), options);
    return [response, await response[read]()];
  } catch {
    throw new NoAnswer("The server does not answer. Is it still running?");
  }
}

export async function ask(url, options) {
  const [{ ok, status }, reply] = await request(url, options, "json");
  if (!ok) throw new (status >= 500 || status === 429 ? NoAnswer : Refusal)(reply.error);
  return reply;
}

export function sendJson(method, url, body) {
  return ask(url, { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
}

export const post = (url, body) => sendJson("POST", url, body);

export async function fetchPage(url) {
  const [, text] = await request(url, {}, "text");
  return new DOMParser().parseFromString(text, "text/html");
}

export function withArguments(changes, base = location.href) {
  const url = new URL(base, location.origin);
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) url.searchParams.delete(name);
    else url.searchParams.set(name, value);
  }
  return url;
}

/** The content security policy forbids style attributes, so shapes and places arrive as data. */
export function prepare(root) {
  for (const name of ["ratio", "width", "share", "more", "x", "y"]) {
    for (const element of all(`[data-${name}]`, root)) {
      element.style.setProperty(`--${name}`, element.dataset[name]);
    }
  }
  document.dispatchEvent(new Event("drawn"));
}

let redraws = 0;

/** Draw the page again from its address, keeping the scroll position and the focus. */
export async function redraw() {
  const turn = ++redraws;
  const page = await fetchPage(location.pathname + location.search);
  const fresh = one("main", page);
  if (turn !== redraws || !fresh) return;
  const [focused, scrolled, panel] = [document.activeElement.id, scrollY, one(".panel")?.scrollTop];
  for (const kept of all("[data-keep]")) page.getElementById(kept.id)?.replaceWith(kept);
  one("main").replaceWith(fresh);
  document.title = page.title;
  prepare(fresh);
  scrollTo(0, scrolled);
  one(".panel")?.scrollTo(0, panel);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

let toastTimer;

/** Show a message for a while, with a button if one is given. */
export function toast(message, button) {
  one("#toast").replaceChildren(message, button ?? "");
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => one("#toast").replaceChildren(), button ? 12000 : 6000);
}
