// Completes what is typed: queries in the search box, and words in the fields that correct.
import { all, ask, counted, element, ignoreRefusal, on, one, withArguments } from "./page.js";

const [field, list] = [one("#q"), one("#completions")];

function show(completions) {
  list.replaceChildren(...completions.map(({ word, query, photos }, n) => {
    const option = element("li", { id: `completion-${n}`, role: "option" },
      word, element("small", {}, counted(photos, "photo")));
    option.dataset.query = query;
    return option;
  }));
  list.hidden = !completions.length;
  field.ariaExpanded = String(!list.hidden);
  field.removeAttribute("aria-activedescendant");
}

on("input", "#q", async () => {
  const typed = field.value;
  const reply = await ask(withArguments({ q: typed }, "/api/completions")).catch(ignoreRefusal);
  if (reply && field.value === typed && document.activeElement === field) show(reply.completions);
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

on("input", "[list=known-words]", async (input) => {
  const url = withArguments({ containing: input.value, limit: 8 }, "/api/words");
  const reply = await ask(url).catch(ignoreRefusal);
  if (reply) one("#known-words").replaceChildren(...reply.words.map(({ word }) => new Option(word)));
});
