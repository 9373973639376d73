// A field for words. It completes them, takes several at once, and asks before it makes a new one.
import { all, ask, element, GLANCE_MS, ignoreRefusal, on, one, withArguments } from "./page.js";

const FIELD = "input[data-words]";

/** For each field: the `readings` listed, the `chosen` one, and the `question` that is open. */
const states = new WeakMap();
const stateOf = (field) => states.get(field) ?? states.set(field, { readings: [] }).get(field);
const listOf = (field) => one(".readings", field.parentElement);
const highlighted = (field) => all("[role=option]", listOf(field)).findIndex((each) => each.ariaSelected === "true");

async function read(field, text) {
  const several = field.dataset.words !== "one";
  return (await ask(withArguments({ text, several }, "/api/catalogue/readings"))).readings;
}

function highlight(field, at) {
  const options = all("[role=option]", listOf(field));
  options.forEach((option, n) => { option.ariaSelected = String(n === at); });
  if (options[at]) field.setAttribute("aria-activedescendant", options[at].id);
  else field.removeAttribute("aria-activedescendant");
}

function show(field, readings, question) {
  Object.assign(stateOf(field), { readings, question, wasMoved: false });
  const options = readings.map((reading, n) => element("li", { id: `${field.id}-${n}`, role: "option" },
    ...reading.words.map((word) => element("span", { className: reading.new.includes(word) ? "new" : "" }, word)),
    element("small", {}, reading.new.length ? "make a new word" : ""),
    element("kbd", {}, question ? "Enter" : "Tab")));
  const heading = question ? [element("li", { className: "question", role: "alert" }, question.text)] : [];
  listOf(field).replaceChildren(...heading, ...options);
  listOf(field).hidden = !readings.length;
  field.ariaExpanded = String(Boolean(readings.length));
  highlight(field, 0);
}

function choose(field, at) {
  const state = stateOf(field);
  const [{ words }, { question }] = [state.readings[at], state];
  field.value = words.join(", ");
  state.chosen = { text: field.value, words };
  show(field, []);
  if (question || "eager" in field.dataset) field.form.requestSubmit(question?.submitter);
}

/** The words in the field, or null if there is a question first. Its answer submits the form again. */
export async function typedWords(field, submitter) {
  const [state, text] = [stateOf(field), field.value];
  if (state.chosen?.text === text) return state.chosen.words;
  if (state.isReading) return null;
  state.isReading = true;
  const readings = await read(field, text).finally(() => { state.isReading = false; });
  if (readings[0]?.is_exact) {
    show(field, []);
    return readings[0].words;
  }
  if (!readings.length) {
    clearField(field);
    return null;
  }
  const unknown = readings.at(-1).new.map((word) => `“${word}”`);
  const question = `${unknown.join(" and ")} ${unknown.length > 1 ? "are not words" : "is not a word"} here yet`;
  field.focus();
  show(field, readings, { text: question, submitter, askedAt: performance.now() });
  return null;
}

/** Take what was read out of the field, and hand the keyboard back to the page. */
export function clearField(field, text = field.value) {
  field.value = field.value.startsWith(text) ? field.value.slice(text.length) : field.value;
  stateOf(field).chosen = undefined;
  show(field, []);
  if (!field.value) field.blur();
}

on("input", FIELD, async (field) => {
  const [state, text] = [stateOf(field), field.value];
  if (state.question || !text) show(field, []);
  state.wasMoved = false;
  const readings = text && await read(field, text).catch(ignoreRefusal);
  if (!readings || field.value !== text || document.activeElement !== field || state.question) return;
  show(field, readings);
  state.listedFor = text;
});

on("keydown", FIELD, (field, event) => {
  const { readings, question, wasMoved, listedFor } = stateOf(field);
  if (!readings.length || event.isComposing) return;
  const [at, step] = [highlighted(field), { ArrowDown: 1, ArrowUp: -1 }[event.key]];
  const completes = event.key === "Tab" && !event.shiftKey && (question || listedFor === field.value);
  if (step) {
    highlight(field, (at + step + readings.length) % readings.length);
    stateOf(field).wasMoved = true;
  } else if (event.key === "Escape") {
    show(field, []);
  } else if (event.key === "Enter" && (question || wasMoved)) {
    if (wasMoved || (!event.repeat && performance.now() - question.askedAt > GLANCE_MS)) choose(field, at);
  } else if (completes && !readings[at].new.length && (!readings[at].is_exact || "eager" in field.dataset)) {
    choose(field, at);
  } else {
    return;
  }
  event.preventDefault();
});

on("mousedown", ".readings [role=option]", (option, event) => {
  event.preventDefault();
  choose(one(FIELD, option.closest(".word-field")), all("[role=option]", option.parentElement).indexOf(option));
});

on("focusout", FIELD, (field) => show(field, []));
