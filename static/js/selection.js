// Selecting photos in the grid, to correct them together.
import { all, counted, on, one } from "./page.js";

const shownPicks = () => all(".tile:not([hidden]) .pick");
export const selectedIds = () => all(".pick:checked").map((pick) => Number(pick.value));

let anchor;

function update() {
  const count = selectedIds().length;
  one("#selection").hidden = !count;
  one("#selection output").value = counted(count, "photo");
}

/** A closed stack stands for all its photos. */
function choose(picks, checked) {
  for (const pick of picks) {
    const behind = all(`[data-behind="${pick.value}"][hidden] .pick`);
    for (const each of [pick, ...behind]) each.checked = checked;
  }
  update();
}

function toggled(pick, extending) {
  const picks = shownPicks();
  const ends = [pick, extending && picks.includes(anchor) ? anchor : pick].map((end) => picks.indexOf(end));
  choose(picks.slice(Math.min(...ends), Math.max(...ends) + 1), pick.checked);
  anchor = pick;
}

function toggle(link, event) {
  event.preventDefault();
  const pick = one(".pick", link.parentElement);
  pick.checked = !pick.checked;
  toggled(pick, event.shiftKey);
}

on("click", ".pick", (pick, event) => toggled(pick, event.shiftKey));
on("click", ".tile .frame", (link, event) => selectedIds().length && event.detail && toggle(link, event));
on("keydown", ".tile .frame", (link, event) => [" ", "x"].includes(event.key) && toggle(link, event));
on("click", "[data-select]", (button) => choose(shownPicks(), button.dataset.select === "all"));
on("keydown", "body", (_, event) => {
  if (event.key === "Escape" && selectedIds().length) choose(shownPicks(), false);
});
