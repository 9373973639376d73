// The vocabulary page: answers its questions, opens branches of the tree, and imports a thesaurus.
import { offerUndo, once, send } from "./corrections.js";
import {
  all, ask, counted, element, fetchPage, GLANCE_MS, ignoreRefusal, isRepeat, on, one, redraw,
  Refusal, toast, whenDrawn, withArguments,
} from "./page.js";

function describe({ action, word, words, into, broader, other, kind }) {
  return {
    merge: `“${words?.[0]}” is now a spelling of “${into}”`,
    broader: `“${word}” is now under “${broader}”`,
    detach: `“${word}” is no longer under “${broader}”`,
    distinct: `“${word}” and “${other}” are kept apart`,
    kind: `The kind of “${word}” is now ${kind}`,
  }[action];
}

let answeredAt = -Infinity;

/** One at a time: a second key during a slow save was not meant for the next question. */
function makeRule(rule, control) {
  return once("rule", control, async () => {
    const url = rule.action === "kind" ? undefined : "/api/vocabulary/rules";
    offerUndo(describe(rule), (await send(rule, url)).batch);
    await redraw();
    answeredAt = performance.now();
  });
}

/** A refusal shows in the dialog, which would hide a toast. */
async function makeRuleInDialog(rule, control) {
  try {
    await makeRule(rule, control);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    Object.assign(one("#edit-problem"), { textContent: error.message, hidden: false });
  }
}

const opened = new Set();

function settle() {
  // The page keeps to its queue when that runs out, so that Undo brings the question back.
  const view = one("#question")?.dataset.view;
  if (view) history.replaceState(history.state, "", withArguments({ view }));
  if (one("#tree")) reopen(one("#tree")).catch(ignoreRefusal);
}

whenDrawn(settle);
settle();

on("click", "[data-rule]", (button, event) => {
  const rule = JSON.parse(button.dataset.rule);
  if (isRepeat(event)) return undefined;
  if (button.closest("dialog")) return makeRuleInDialog(rule, button);
  return performance.now() - answeredAt < GLANCE_MS || makeRule(rule, button);
});

async function open(item) {
  const { word } = item.dataset;
  const page = await fetchPage(withArguments({ view: "tree", under: word }, location.pathname));
  const list = one("#tree", page);
  if (!list || one(":scope > ul", item)) return;
  list.removeAttribute("id");
  list.className = "";
  item.append(list);
  one("[data-open]", item).ariaExpanded = "true";
  opened.add(word);
  await reopen(list);
}

function reopen(list) {
  const items = all(":scope > li:has(> * > [data-open])", list);
  return Promise.all(items.filter((item) => opened.has(item.dataset.word)).map(open));
}

on("click", "[data-open]", (button) => {
  const item = button.closest("li");
  if (button.ariaExpanded === "false") return open(item);
  opened.delete(item.dataset.word);
  button.ariaExpanded = "false";
  return one(":scope > ul", item).remove();
});

function ruleButton(label, rule) {
  const button = element("button", {}, element("span", {}, label));
  button.dataset.rule = JSON.stringify(rule);
  return button;
}

on("click", "[data-edit]", (button) => {
  const { word, spellings, broader } = JSON.parse(button.dataset.edit);
  const dialog = one("#edit");
  dialog.dataset.word = one("#edit-title").textContent = word;
  one("#edit-problem").hidden = true;
  for (const form of all("[data-action]", dialog)) form.reset();
  one("#edit-links").replaceChildren(
    ...broader.map((above) => ruleButton(`Take from under “${above}”`, { action: "detach", word, broader: above })),
    ...spellings.map((other) => ruleButton(`Part from “${other}”`, { action: "distinct", word: other, other: word })),
  );
  dialog.showModal();
});

on("input", "#edit input", async (input) => {
  const typed = input.value;
  const { words } = await ask(withArguments({ containing: typed, limit: 12 }, "/api/vocabulary"));
  if (input.value !== typed) return;
  one("#vocabulary-words").replaceChildren(...words.map(({ word }) => element("option", { value: word })));
});

on("submit", "#edit [data-action]", (form, event) => {
  event.preventDefault();
  const [{ word }, { action }, other] = [one("#edit").dataset, form.dataset, form.elements.other.value];
  const rule = action === "merge" ? { action, words: [word], into: other } : { action, word, broader: other };
  return makeRuleInDialog(rule, form);
});

on("change", "#thesaurus", (input) => once("import", input.closest("label"), async () => {
  const [file] = input.files;
  input.value = "";
  const url = withArguments({ name: file.name }, "/api/vocabulary/import");
  const { words, batch, ambiguous } = await ask(url, { method: "POST", body: file });
  await redraw();
  const leftOut = ambiguous.length ? `, but for ${counted(ambiguous.length, "synonym")} with several meanings` : "";
  if (batch) offerUndo(`Imported ${counted(words, "word")}${leftOut}`, batch);
  else toast("The vocabulary has all of that already");
}));
