// The photo page: the chosen region is open in the list, lit on the photo, and in the address.
import { on, one, whenDrawn } from "./page.js";
import { light } from "./spotlight.js";

on("click", "[data-opens]", (source) => {
  const region = document.getElementById(source.dataset.opens);
  region.open = !region.open;
  region.scrollIntoView({ block: "nearest" });
});

on("toggle", "details.region", () => {
  const chosen = one(".region[open]");
  history.replaceState(null, "", location.pathname + location.search + (chosen ? `#${chosen.id}` : ""));
  light(one("#frame"), chosen);
});

whenDrawn(() => {
  const named = document.getElementById(location.hash.slice(1));
  if (named?.matches("details.region")) named.open = true;
});
