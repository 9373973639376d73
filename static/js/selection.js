// Selecting photos in a grid. A selection outlasts a redraw, and may be all of the results.
import { all, counted, isTyping, on, one, whenDrawn } from "./page.js";

const shownPicks = () => all(".tile:not([hidden]) .pick");
const idOf = (pick) => Number(pick.value);

const chosen = new Set();
/** How the server is to find all the results, while they are what is selected. */
let whole = null;
let anchor;

export const selectedIds = () => [...chosen];
export const isWholeListing = () => Boolean(whole);

/** The fields of a correction that say which photos it is about. */
export const selection = () => (whole ? JSON.parse(whole) : { image_ids: selectedIds() });

function update() {
  const bar = one("#selection");
  if (!bar) return;
  // Other results are not those that were chosen.
  if (whole !== bar.dataset.whole) whole = null;
  const picks = all(".pick");
  if (whole) picks.forEach((pick) => chosen.add(idOf(pick)));
  for (const pick of picks) pick.checked = chosen.has(idOf(pick));
  const count = whole ? Number(bar.dataset.total) : chosen.size;
  const away = chosen.size - picks.filter((pick) => pick.checked).length;
  bar.hidden = !count;
  one("output", bar).value = `${whole ? "All " : ""}${counted(count, "photo")}${away && !whole ? `, ${away} not shown` : ""}`;
  one("[data-select=all]", bar).hidden = Boolean(whole);
}

export function clearSelection() {
  chosen.clear();
  whole = null;
  update();
}

function selectAll() {
  chosen.clear();
  whole = one("#selection").dataset.whole;
  update();
}

function toggled(pick, extending) {
  const picks = shownPicks();
  const ends = [pick, extending && picks.includes(anchor) ? anchor : pick].map((end) => picks.indexOf(end));
  for (const each of picks.slice(Math.min(...ends), Math.max(...ends) + 1)) {
    // A closed stack stands for all its photos.
    for (const member of [each, ...all(`[data-behind="${each.value}"][hidden] .pick`)]) {
      member.checked = pick.checked;
      if (one("#selection")) chosen[pick.checked ? "add" : "delete"](idOf(member));
    }
  }
  [anchor, whole] = [pick, null];
  update();
  document.dispatchEvent(new Event("picked"));
}

function toggle(link, event) {
  event.preventDefault();
  const pick = one(".pick", link.parentElement);
  pick.checked = !pick.checked;
  toggled(pick, event.shiftKey);
}

on("click", ".pick", (pick, event) => toggled(pick, event.shiftKey));
on("click", ".tile .frame", (link, event) => {
  const isPicking = chosen.size || link.closest("[data-picking]");
  if (isPicking && event.detail && !event.ctrlKey && !event.metaKey) toggle(link, event);
});
on("keydown", ".tile .frame", (link, event) => [" ", "x"].includes(event.key) && toggle(link, event));
on("click", "[data-select]", (button) => (button.dataset.select === "all" ? selectAll() : clearSelection()));
on("keydown", "body", (_, event) => {
  if (isTyping(event) || !one("#selection")) return;
  if (event.key === "Escape") clearSelection();
  if (event.key === "a" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    selectAll();
  }
});

whenDrawn(update);
