// Sends corrections. A button or form says which in `data-correct`; a form adds its fields.
import { ask, counted, element, on, redraw, toast } from "./page.js";
import { selectedIds } from "./selection.js";

export async function send(correction) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" } };
  return (await ask("/api/corrections", { ...options, body: JSON.stringify(correction) })).batch;
}

export function takeBack(batch) {
  return ask(`/api/corrections/${encodeURIComponent(batch)}`, { method: "DELETE" });
}

function describe({ action, word, image_ids: ids, kind, predicted }) {
  const where = ids?.length > 1 ? ` on ${counted(ids.length, "photo")}` : "";
  return {
    confirm: `Confirmed “${word}”${where}`,
    reject: `Rejected “${word}”${where}`,
    region: `Named the region “${word}”`,
    kind: `The kind of “${word}” is now ${kind}`,
    predict: `The model ${predicted ? "may" : "will not"} predict “${word}”`,
  }[action];
}

async function correct(correction) {
  const batch = await send(correction);
  const undo = element("button", { title: "Undo (U)" }, "Undo");
  Object.assign(undo.dataset, { undo: batch, key: "u" });
  await redraw();
  toast(describe(correction), undo);
}

// The second half of a double click would land on whatever has moved into the button's place.
const isRepeat = (click) => click.detail > 1;

on("click", "button[data-correct]", (button, event) => {
  return isRepeat(event) || correct(JSON.parse(button.dataset.correct));
});

on("submit", "form[data-correct]", (form, event) => {
  event.preventDefault();
  const fields = Object.fromEntries(new FormData(form, event.submitter));
  return correct({ image_ids: selectedIds(), ...JSON.parse(form.dataset.correct), ...fields });
});

on("click", "[data-undo]", async (button, event) => {
  if (isRepeat(event)) return;
  await takeBack(button.dataset.undo);
  await redraw();
  toast("Undone");
});

on("change", "#import", async (input) => {
  const [file] = input.files;
  input.value = "";
  const { added } = await ask("/api/corrections/import", { method: "POST", body: file });
  await redraw();
  toast(`Imported ${counted(added, "new correction")}`);
});
