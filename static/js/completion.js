// Completes the query in the search box.
import { all, ask, counted, element, ignoreRefusal, on, one, withArguments } from "./page.js";

const [field, list] = [one("#q"), one("#completions")];

function show(completions) {
  list.replaceChildren(...completions.map(({ word, query, photos }, n) => {
    const option = element("li", { id: `completion-${n}`, role: "option" },
      word, element("small", {}, photos === null ? "" : counted(photos, "photo")));
    option.dataset.query = query;
    return option;
  }));
  list.hidden = !completions.length;
  field.ariaExpanded = String(!list.hidden);
  field.removeAttribute("aria-activedescendant");
}

const PAUSE_MS = 150;

function complete(changes) {
  const confidence = { min_probability: field.form.elements.min_probability?.value ?? null };
  return ask(withArguments({ ...confidence, ...changes }, "/api/completions")).catch(ignoreRefusal);
}

// The words come at once. Each count is a search, so those wait for a pause in the typing.
on("input", "#q", async () => {
  const q = field.value;
  const isCurrent = () => field.value === q && document.activeElement === field;
  const words = await complete({ q, counts: 0 });
  if (!words || !isCurrent()) return;
  show(words.completions);
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  if (list.hidden || !isCurrent()) return;
  for (const { query, photos } of (await complete({ q }))?.completions ?? []) {
    const option = all("li", list).find((each) => each.dataset.query === query);
    if (option && photos !== null) one("small", option).textContent = counted(photos, "photo");
  }
});

on("keydown", "#q", (_, event) => {
  if (list.hidden || event.isComposing) return;
  if (event.key === "Escape") {
    event.preventDefault();
    show([]);
  }
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const options = all("li", list);
  const current = options.findIndex((option) => option.ariaSelected === "true");
  const chosen = options.at((current < 0 && step < 0 ? -1 : current + step) % options.length);
  for (const option of options) option.ariaSelected = String(option === chosen);
  field.setAttribute("aria-activedescendant", chosen.id);
  field.value = chosen.dataset.query;
});

on("mousedown", "#completions li", (option, event) => {
  event.preventDefault();
  field.value = option.dataset.query;
  field.form.requestSubmit();
});

on("focusout", "#q", () => show([]));
