// The photo page. The chosen region is open in the list, lit on the photo, and in the address.
import { all, on, one, whenDrawn } from "./page.js";
import { choose } from "./spotlight.js";

/** Bring it into the part of the list that the photo, which stays in view on a phone, leaves free. */
function reveal(region) {
  const stage = one(".stage");
  const covered = getComputedStyle(stage).position === "sticky" ? stage.getBoundingClientRect().height : 0;
  region.style.scrollMarginTop = `${covered}px`;
  region.scrollIntoView({ block: covered ? "start" : "nearest" });
}

on("click", "[data-opens]", (source) => {
  const region = document.getElementById(source.dataset.opens);
  region.open = !region.open;
  if (region.open) reveal(region);
});

on("toggle", "details.region", () => {
  const chosen = one(".region[open]");
  history.replaceState(null, "", location.pathname + location.search + (chosen ? `#${chosen.id}` : ""));
  choose(chosen);
});

// A finger cannot hover, so a tap on a word lights it. A second tap on the word searches for it.
on("click", ".said li[data-lights]", (word, event) => {
  if (event.target.closest("button")) return;
  const wasChosen = word.classList.contains("chosen");
  if (event.pointerType === "touch" && !wasChosen && word.dataset.lights) event.preventDefault();
  for (const each of all(".said li")) each.classList.toggle("chosen", each === word && !wasChosen);
  choose(wasChosen ? null : word);
});

// A corrected photo may leave the results, so the arrows retrace the way that they came.
const TRAIL = "trail";
const OPPOSITE = { next: "prev", prev: "next" };
const pathOf = (address) => new URL(address, location.origin).pathname;

function trail() {
  const kept = JSON.parse(sessionStorage.getItem(TRAIL));
  return kept?.links[location.pathname] && kept.listing === listing() ? kept.links : {};
}

function listing() {
  const parameters = new URLSearchParams(location.search);
  for (const name of ["n", "outlines"]) parameters.delete(name);
  return String(parameters);
}

on("click", "#tools a[rel][href]", ({ rel, href }) => {
  const links = trail();
  links[location.pathname] = { ...links[location.pathname], [rel]: href };
  links[pathOf(href)] = { ...links[pathOf(href)], [OPPOSITE[rel]]: location.pathname + location.search };
  sessionStorage.setItem(TRAIL, JSON.stringify({ listing: listing(), links }));
});

whenDrawn(() => {
  if (!one("#tools")) return sessionStorage.removeItem(TRAIL);
  for (const [rel, href] of Object.entries(trail()[location.pathname] ?? {})) {
    const [link, url] = [one(`#tools [rel=${rel}]`), new URL(href, location.origin)];
    url.searchParams.delete("outlines");
    if (new URL(location).searchParams.get("outlines") === "all") url.searchParams.set("outlines", "all");
    Object.assign(link, { href: url, ariaDisabled: null });
  }
  const named = document.getElementById(location.hash.slice(1));
  if (named?.matches("details.region")) named.open = true;
  return undefined;
});
