// Sends corrections. A button or form says which in `data-correct`; a form adds its fields.
import {
  ask, counted, element, isRepeat, NoAnswer, on, one, post, redraw, toast, withArguments,
} from "./page.js";
import { clearSelection, selection } from "./selection.js";
import { clearField, typedWords } from "./wordfield.js";

/** The server records a batch once, however often it is sent. */
export function newBatch() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** The batches whose fate is unknown, by what they say. To say it again is to retry them. */
const unanswered = new Map();

export async function send(correction, url = "/api/corrections") {
  const said = JSON.stringify(correction);
  const batch = unanswered.get(said) ?? newBatch();
  unanswered.delete(said);
  try {
    return await post(url, { batch, ...correction });
  } catch (error) {
    if (error instanceof NoAnswer) unanswered.set(said, batch);
    throw error;
  }
}

export function takeBack(batch) {
  return ask(`/api/corrections/${encodeURIComponent(batch)}`, { method: "DELETE" });
}

export function offerUndo(message, batch) {
  const undo = element("button", { title: "Undo (U)" }, "Undo");
  Object.assign(undo.dataset, { undo: batch, key: "u" });
  toast(message, undo);
}

const underWay = new Set();

/** Do the work unless the same is being done. The control shows that it is waiting. */
export async function once(name, control, work) {
  if (underWay.has(name)) return;
  underWay.add(name);
  control.ariaBusy = "true";
  try {
    await work();
  } finally {
    underWay.delete(name);
    control.ariaBusy = null;
  }
}

function describe({ action, word, confirmed, rejected, image_ids: ids, total, kind, predicted }) {
  const count = total ?? ids?.length;
  const where = count > 1 ? ` on ${counted(count, "photo")}` : "";
  const words = (confirmed ?? rejected ?? [word]).map((each) => `“${each}”`).join(", ");
  return {
    confirm: `Confirmed ${words}${where}`,
    reject: `Rejected ${words}${where}`,
    save: `${confirmed ? "Confirmed" : "Rejected"} ${words}${where}`,
    reopen: "Marked not done",
    done: count > 1 ? `Marked ${counted(count, "photo")} done` : "Marked done",
    region: `Named the region ${words}`,
    kind: `The kind of ${words} is now ${kind}`,
    predict: `The model ${predicted ? "may" : "will not"} predict ${words}`,
  }[action];
}

function correct(correction, control, whenSaved) {
  return once(JSON.stringify(correction), control, async () => {
    const { batch } = await send(correction);
    whenSaved?.();
    offerUndo(describe(correction), batch);
    await redraw();
  });
}

on("click", "button[data-correct]", (button, event) => {
  return isRepeat(event) || correct(JSON.parse(button.dataset.correct), button);
});

on("submit", "form[data-correct]", async (form, event) => {
  event.preventDefault();
  const { word: _typed, ...fields } = Object.fromEntries(new FormData(form, event.submitter));
  const isOfSelection = form.id === "selection";
  let correction = { ...(isOfSelection && selection()), ...JSON.parse(form.dataset.correct), ...fields };
  const field = correction.action !== "done" && one("[data-words]", form);
  const words = field ? await typedWords(field, event.submitter) : [];
  if (!words) return;
  if (words.length > 1) {
    const side = correction.action === "confirm" ? "confirmed" : "rejected";
    correction = { ...correction, action: "save", [side]: words, done: false };
  } else if (field) {
    [correction.word] = words;
  }
  await correct(correction, form, () => {
    if (field) clearField(field);
    if (isOfSelection) clearSelection();
  });
});

on("click", "[data-undo]", (button, event) => isRepeat(event) || once(button.dataset.undo, button, async () => {
  await takeBack(button.dataset.undo);
  toast("Undone");
  await redraw();
}));

on("click", "[data-undo-author]", (button, event) => isRepeat(event) || once("all", button, async () => {
  const author = button.dataset.undoAuthor;
  const { batch } = await ask(withArguments({ author }, "/api/corrections"), { method: "DELETE" });
  offerUndo(`Undid all the work of ${author}`, batch);
  await redraw();
}));

on("change", "#import", async (input) => {
  const [file] = input.files;
  input.value = "";
  const { added } = await ask("/api/corrections/import", { method: "POST", body: file });
  await redraw();
  toast(`Imported ${counted(added, "new correction")}`);
});
