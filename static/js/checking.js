// The grid of a word's suggestions, and the audit.
import { offerUndo, once, send, takeBack } from "./corrections.js";
import {
  all, counted, GLANCE_MS, hasModifier, isRepeat, isTyping, on, one, redraw, toast, whenDrawn,
} from "./page.js";

const picked = (checked) => all("#by-word .pick").filter((pick) => pick.checked === checked).map((pick) => Number(pick.value));

let drawnAt = 0;

function tally() {
  const [form, yes, no] = [one("#accept"), picked(true).length, picked(false).length];
  if (!form) return;
  history.replaceState({ yes: picked(true), no: picked(false) }, "");
  one("[value=shown] span", form).textContent = [yes && `Accept ${yes}`, no && `${yes ? "reject" : "Reject"} ${no}`].filter(Boolean).join(", ");
  const rest = one("[value=all] span", form);
  if (rest) rest.textContent = `Accept all ${(form.dataset.total - no).toLocaleString("en")}`;
}

async function accept(form, isOfAll) {
  const { word, total, minProbability } = form.dataset;
  const rest = { total: Number(total), min_probability: minProbability ? Number(minProbability) : null };
  const answer = { word, present: picked(true), absent: picked(false), accept_rest: isOfAll ? rest : null };
  const { batch, confirmed, rejected } = await send(answer, "/api/suggestions");
  offerUndo(`“${word}”: confirmed on ${counted(confirmed, "photo")}, rejected on ${rejected}`, batch);
  history.replaceState(null, "");
  await redraw();
  scrollTo(0, 0);
}

on("submit", "#accept", (form, event) => {
  event.preventDefault();
  const isBlind = performance.now() - drawnAt < 2 * GLANCE_MS;
  return isBlind || once("accept", form, () => accept(form, event.submitter?.value === "all"));
});
on("click", "[data-tick]", (button) => {
  for (const pick of all("#by-word .pick")) pick.checked = button.dataset.tick === "all";
  button.blur();
  tally();
});
document.addEventListener("picked", tally);

const doubts = () => all(".doubt");
const answered = [];

async function settle(doubt, action) {
  const { word, image } = doubt.dataset;
  if (action === "undo") {
    await takeBack(doubt.dataset.batch);
    delete doubt.dataset.batch;
    delete doubt.dataset.settled;
    answered.splice(answered.indexOf(doubt), 1);
    toast("Undone");
  } else {
    doubt.dataset.batch = (await send({ action, word, image_ids: [Number(image)] })).batch;
    doubt.dataset.settled = action;
    answered.push(doubt);
  }
  const open = doubts().slice(doubts().indexOf(doubt)).find((each) => !each.dataset.settled);
  (open ?? one("#more-doubts")).focus();
  drawnAt = performance.now();
}

function settleOnce(doubt, action) {
  const isDue = doubt && Boolean(doubt.dataset.settled) === (action === "undo");
  return isDue && once(doubt, doubt, () => settle(doubt, action));
}

on("click", "[data-settle]", (button, event) => isRepeat(event) || settleOnce(button.closest(".doubt"), button.dataset.settle));

on("keydown", "body", (_, event) => {
  if (isTyping(event) || hasModifier(event) || event.repeat) return undefined;
  if (event.key === "Enter" && one("#accept") && !event.target.closest("button, a:not(.frame)")) {
    event.preventDefault();
    return one("#accept").requestSubmit();
  }
  if (!doubts().length) return undefined;
  const [key, doubt] = [event.key.toLowerCase(), event.target.closest(".doubt")];
  const step = { arrowright: 1, s: 1, arrowleft: -1 }[key];
  const action = { y: "confirm", n: "reject" }[key];
  if (key === "u") return settleOnce(answered.at(-1), "undo");
  if (step || (action && !doubt)) return doubts()[doubt ? doubts().indexOf(doubt) + step : 0]?.focus();
  return action && performance.now() - drawnAt > GLANCE_MS && settleOnce(doubt, action);
});

function begin() {
  drawnAt = performance.now();
  answered.length = 0;
  // The ticks outlast a reload.
  for (const pick of all("#by-word .pick")) {
    if (history.state?.[pick.checked ? "no" : "yes"].includes(Number(pick.value))) pick.checked = !pick.checked;
  }
  tally();
  doubts()[0]?.focus({ preventScroll: true });
}

whenDrawn(begin);
begin();
