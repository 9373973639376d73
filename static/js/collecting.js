// Adds photos to a selection, which a dialog chooses.
import { ask, counted, element, on, one, post, sendJson, toast } from "./page.js";
import { isWholeListing, selectedIds } from "./selection.js";

const dialog = one("#collect");
let change;

function changeFor(what) {
  if (what === "results" || (what === "ticked" && isWholeListing())) return { add_results: true };
  return { add: what === "ticked" ? selectedIds() : [Number(what)] };
}

async function addTo(id) {
  // The page's own arguments say which results are meant.
  const { name, photos } = await sendJson("PATCH", `/api/selections/${id}${change.add_results ? location.search : ""}`, change);
  const open = element("button", { onclick: () => location.assign(`/selections/${id}`) }, "Open");
  toast(`“${name}” has ${counted(photos, "photo")}`, open);
}

on("click", "[data-collect]", async (button) => {
  change = changeFor(button.dataset.collect);
  const { selections } = await ask("/api/selections");
  one("ul", dialog).replaceChildren(...selections.map(({ id, name, photos }) => element("li", {},
    element("button", { className: "plain", value: id }, name, element("small", {}, counted(photos, "photo"))))));
  one("#collect-new").reset();
  dialog.showModal();
  (one("li button", dialog) ?? one("input", dialog)).focus();
});

on("click", "#collect li button", (button) => {
  dialog.close();
  return addTo(button.value);
});

on("submit", "#collect-new", async (form, event) => {
  event.preventDefault();
  dialog.close();
  const { id } = await post("/api/selections", { name: form.elements.name.value });
  await addTo(id);
});
