// The results: loading as you scroll, stacks, arrow keys, the slider, and what narrows them.
import {
  all, ask, element, fetchPage, ignoreRefusal, on, one, prepare, redraw, whenDrawn, withArguments,
} from "./page.js";

const MAX_LIMIT = 1000;

async function loadMore(link) {
  const page = await fetchPage(link.href);
  const [grid, more] = [one("#grid"), one("#grid", page)];
  if (!link.isConnected || !more) return;
  // New results may have shifted the pages.
  grid.append(...all(".tile", more).filter((tile) => !document.getElementById(tile.id)));
  one("#more").replaceWith(one("#more", page));
  // The address says how far the list goes, so that Back and a redraw return to the same place.
  grid.dataset.count = Number(grid.dataset.count) + Number(more.dataset.count);
  const offset = Number(new URL(link.href).searchParams.get("offset")) + Number(more.dataset.count);
  const limit = Math.min(grid.dataset.count, MAX_LIMIT);
  history.replaceState(history.state, "", withArguments({ limit, offset: offset - limit || null }));
  prepare(grid);
}

const nearTheEnd = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (!isIntersecting) continue;
    nearTheEnd.unobserve(target);
    loadMore(target).catch(ignoreRefusal);
  }
}, { rootMargin: "900px" });

async function showRelated(row) {
  const { from } = row.dataset;
  delete row.dataset.from;
  for (const { word, query } of (await ask(from)).related) {
    const href = withArguments({ q: query, limit: null, offset: null });
    row.append(element("a", { className: "chip adds", href }, word));
  }
}

async function showFacets(row) {
  const { from } = row.dataset;
  delete row.dataset.from;
  for (const { name, values } of (await ask(from)).facets) {
    const links = values.map(({ value, query, photos }) => element("a",
      { href: withArguments({ q: query, limit: null, offset: null }) },
      element("span", {}, value), element("small", {}, photos.toLocaleString("en"))));
    row.append(element("details", { className: "facet", name: "facet" },
      element("summary", {}, name.replaceAll("_", " ")), element("div", {}, ...links)));
  }
}

/** The history remembers which stacks are open, so that Back and a redraw find them so. */
function setStack(top, isOpen) {
  const button = one(`[data-stack="${top}"]`);
  if (!button) return;
  button.ariaExpanded = String(isOpen);
  for (const tile of all(`[data-behind="${top}"]`)) tile.hidden = !isOpen;
  const others = (history.state?.stacks ?? []).filter((each) => each !== top);
  history.replaceState({ ...history.state, stacks: isOpen ? [...others, top] : others }, "");
}

let hasReturned = false;

/** The link back from a photo names its tile, which may lie behind another. */
function returnToPlace() {
  const tile = /^#(photo|open)-\d+$/.test(location.hash) && one(location.hash)?.closest(".tile");
  if (!hasReturned && tile?.hidden) {
    setStack(tile.dataset.behind, true);
    tile.scrollIntoView({ block: "center" });
  }
  hasReturned = true;
}

whenDrawn(() => {
  history.state?.stacks?.forEach((top) => setStack(top, true));
  returnToPlace();
  all("#facets[data-from]").forEach((row) => showFacets(row).catch(ignoreRefusal));
  nearTheEnd.disconnect();
  all("#more [rel=next]").forEach((link) => nearTheEnd.observe(link));
  all("#related[data-from]").forEach((row) => showRelated(row).catch(ignoreRefusal));
});

on("click", "[data-stack]", (button) => setStack(button.dataset.stack, button.ariaExpanded !== "true"));

on("click", "body", (_, { target }) => {
  for (const menu of all(".facet[open]")) menu.open = menu.contains(target);
});
on("keydown", ".facet[open]", (menu, event) => {
  if (event.key !== "Escape") return;
  menu.open = false;
  one("summary", menu).focus();
});

on("input", "#confidence", (slider) => {
  one(".confidence output").value = "calibrated" in slider.dataset ? `${Math.round(slider.value * 100)}%` : "";
});
on("change", "#confidence", (slider) => {
  const changes = { min_probability: slider.value, closest: null, limit: null, offset: null };
  history.replaceState(history.state, "", withArguments(changes));
  // The search box is not redrawn, and an edited query keeps the slider's place.
  one("#search [name=min_probability]")?.remove();
  one("#search").append(element("input", { type: "hidden", name: slider.name, value: slider.value }));
  return redraw();
});

/** Of the tiles in the next row up or down, the one most nearly in line. */
function inNextRow(links, link, step) {
  const box = (each) => each.parentElement.getBoundingClientRect();
  const middle = (each) => box(each).left + box(each).width / 2;
  const beyond = links.filter((each) => (box(each).top - box(link).top) * step > 1);
  const top = beyond.length && box(beyond.at(step > 0 ? 0 : -1)).top;
  const distance = (each) => Math.abs(middle(each) - middle(link));
  return beyond.filter((each) => box(each).top === top).sort((a, b) => distance(a) - distance(b))[0];
}

on("keydown", "body", (_, event) => {
  if (!event.key.startsWith("Arrow") || event.altKey || event.metaKey) return;
  const links = all(".tile:not([hidden]) .frame");
  const at = links.indexOf(event.target);
  const step = ["ArrowRight", "ArrowDown"].includes(event.key) ? 1 : -1;
  let next;
  if (at >= 0) next = /Left|Right/.test(event.key) ? links[at + step] : inNextRow(links, links[at], step);
  else if (event.target === document.body && event.key === "ArrowRight") [next] = links;
  if (!next) return;
  event.preventDefault();
  next.focus();
});
