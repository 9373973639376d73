// The cataloguing screen. It never waits for the server: cards come ahead, and saves go behind.
import { addedWords, copyWords, decide, idsOf, newCard, renew, save, tickedWords, unsave } from "./card.js";
import { drawEnd, drawPhotos, drawPicture, drawTally, drawWords, preload } from "./catalogue_view.js";
import { newBatch, takeBack } from "./corrections.js";
import { Outbox } from "./outbox.js";
import {
  GLANCE_MS, hasModifier, ignoreRefusal, isRepeat, isTyping, on, one, post, Refusal, toast, withArguments,
} from "./page.js";
import { clearField, typedWords } from "./wordfield.js";

const CARDS_AHEAD = 4;
const CARDS_BEHIND = 50;
const RETRY_MS = 2000;
/** Suggestions that come later than this would change under somebody who has read them. */
const PATIENCE_MS = 1000;

const { queue: queueUrl } = one("#catalogue").dataset;
const field = one("#typed");

/** `undoable` holds the batches saved here, and `skipped` the photos of cards that were let go. */
const freshSession = () => ({ cards: [], at: 0, done: 0, left: null, undoable: [], skipped: [] });
let session = freshSession();
const current = () => session.cards[session.at];

/** When the photo came into view; Infinity while it has not. */
let shownAt = Infinity;
/** The suggestions as they were before they last changed by themselves, and when that was. */
let replaced = null;
/** While an undo or a reload is being settled with the server, keys do nothing. */
let isWaiting = false;
/** Counts what has happened on the screen, so that an answer to something earlier is dropped. */
let turn = 0;
let [isFilling, hasEnded] = [false, false];

const outbox = new Outbox((refused, reason) => {
  if (refused) {
    reopen(refused.batch);
    toast(`That was not saved: ${reason}`);
  }
  keep();
  if (!outbox.size) lookAgain();
});

const previous = () => session.cards.slice(0, session.at).findLast((card) => card.saved.length);
const skippedIds = () => [...session.skipped, ...session.cards.filter((card) => !card.photos[0].is_done).flatMap(idsOf)];

function keep() {
  sessionStorage.setItem(queueUrl, JSON.stringify(session));
  const [canGoBack, canUndo] = [session.at > 0, session.undoable.length > 0];
  drawTally({ ...session, canGoBack, canUndo, canCopy: Boolean(previous()), outbox });
}

function go(to) {
  session.at = to;
  while (session.at > CARDS_BEHIND) {
    const card = session.cards.shift();
    session.at -= 1;
    session.undoable = session.undoable.filter((batch) => !card.saved.some((each) => each.batch === batch));
    if (!card.photos[0].is_done) session.skipped.push(...idsOf(card));
  }
  const card = current();
  [shownAt, replaced] = [Infinity, null];
  turn += 1;
  drawPhotos(card);
  if (card) {
    drawWords(card);
    drawPicture(card.photos[0]).then(() => { if (card === current()) shownAt = performance.now(); });
  } else if (hasEnded) {
    drawEnd(session.done, skippedIds().length);
  }
  history.replaceState(null, "", withArguments({ photo: card ? idsOf(card)[0] : "end" }));
  keep();
  fill();
}

function preloadAhead() {
  session.cards.slice(session.at + 1, session.at + 1 + CARDS_AHEAD).forEach((card) => preload(card.photos[0]));
}

async function fill() {
  preloadAhead();
  const count = CARDS_AHEAD + 1 - (session.cards.length - session.at);
  if (count <= 0 || isFilling || hasEnded) return;
  isFilling = true;
  const [asker, doneBefore] = [session, outbox.size ? null : session.done];
  const skip = [...session.skipped, ...session.cards.flatMap(idsOf), ...outbox.imageIds];
  const reply = await post(queueUrl, { count, skip }).catch((error) => {
    ignoreRefusal(error);
    if (!current()) toast(error.message);
  });
  isFilling = false;
  if (!reply || asker !== session) return void setTimeout(fill, reply ? 0 : RETRY_MS);
  // The server's count is behind while saves are on their way.
  if (doneBefore === session.done || session.left === null) session.left = reply.left;
  const wasWaiting = !current();
  session.cards.push(...reply.cards.map(newCard));
  hasEnded = reply.cards.length < count;
  if (wasWaiting) return go(session.at);
  keep();
  return fill();
}

async function suggestionsFor(card) {
  // On the screen, every tick stays as it is. A card that lies ahead may be ticked afresh.
  const [present, offered] = card === current()
    ? [tickedWords(card), card.suggestions.map((each) => each.word)]
    : [card.present, []];
  const ticks = { image_id: idsOf(card)[0], present, absent: card.absent, offered };
  return (await post("/api/catalogue/suggestions", ticks).catch(ignoreRefusal))?.suggestions;
}

/** Let the words on offer follow the ticks. */
async function follow() {
  const [card, ownTurn, asked] = [current(), ++turn, performance.now()];
  if (card.photos[0].is_done) return;
  const suggestions = await suggestionsFor(card);
  if (!suggestions || ownTurn !== turn || performance.now() - asked > PATIENCE_MS) return;
  replaced = { suggestions: card.suggestions, at: performance.now() };
  card.suggestions = suggestions;
  drawWords(card, replaced.suggestions);
  keep();
}

/** What was just saved may say much about the photos that come next. */
async function lookAgain() {
  if (current() && performance.now() - shownAt < GLANCE_MS) follow();
  const next = session.cards[session.at + 1];
  const suggestions = next && !next.saved.length && await suggestionsFor(next);
  if (suggestions && next !== current()) next.suggestions = suggestions;
}

/** The card as the person saw it: a change too recent to have been noticed is taken back. */
function seen() {
  if (replaced && performance.now() - replaced.at < GLANCE_MS) current().suggestions = replaced.suggestions;
  replaced = null;
  return current();
}

function change(work) {
  if (!current() || isWaiting) return;
  work(seen());
  drawWords(current());
  keep();
  follow();
}

const toggle = (card, word) => word && decide(card, [word], !tickedWords(card).includes(word));

function count(card, sign) {
  const photos = card.photos.filter((photo) => !photo.is_done).length;
  session.done += sign * photos;
  session.left = Math.max(session.left - sign * photos, 0);
}

function reopen(batch) {
  const at = session.cards.findIndex((card) => card.saved.at(-1)?.batch === batch);
  session.undoable = session.undoable.filter((each) => each !== batch);
  if (at < 0) return;
  unsave(session.cards[at]);
  count(session.cards[at], -1);
  go(at);
}

const commands = {
  save() {
    if (field.value.trim()) return field.form.requestSubmit();
    if (!current() || performance.now() - shownAt < GLANCE_MS) return undefined;
    count(seen(), 1);
    const correction = save(current(), newBatch());
    session.undoable.push(correction.batch);
    outbox.add(correction);
    return go(session.at + 1);
  },
  skip: () => current() && go(session.at + 1),
  back: () => session.at && go(session.at - 1),
  copy: () => previous() && change((card) => copyWords(card, tickedWords(previous()))),
  split() {
    const card = current();
    if (!(card?.photos.length > 1) || card.saved.length) return;
    const others = card.photos.splice(1).map((photo) => newCard({ photos: [photo], suggestions: card.suggestions }));
    session.cards.splice(session.at + 1, 0, ...others);
    go(session.at);
  },
  async undo() {
    const batch = session.undoable.at(-1);
    if (!batch) return;
    isWaiting = true;
    try {
      await outbox.flush();
      if (session.undoable.includes(batch)) await takeBack(batch);
      reopen(batch);
      toast("Undone");
    } catch (error) {
      // It may have been undone elsewhere; that must not stand in the way of earlier ones.
      if (error.constructor === Refusal) session.undoable.pop();
      throw error;
    } finally {
      isWaiting = false;
    }
  },
  revisit() {
    session = { ...freshSession(), done: session.done, left: session.left };
    hasEnded = false;
    go(0);
  },
};

const run = (command) => isWaiting || commands[command]();

const KEYS = { Enter: "save", ArrowRight: "skip", ArrowLeft: "back", ".": "copy", "*": "split" };

on("keydown", "body", (_, event) => {
  const { key } = event;
  if (event.defaultPrevented) return undefined;
  if (event.target === field && !field.value && key === "Enter") field.blur();
  else if (isTyping(event) || (key === "Enter" && event.target.closest("a, button"))) return undefined;
  const isUndo = key.toLowerCase() === "z" && (event.ctrlKey || event.metaKey);
  if (hasModifier(event) && !isUndo && !event.getModifierState("AltGraph")) return undefined;
  const command = isUndo ? "undo" : KEYS[key];
  if (command || /^\d$/.test(key)) {
    event.preventDefault();
    if (event.repeat && !key.startsWith("Arrow")) return undefined;
    return command ? run(command) : change((card) => toggle(card, card.suggestions[(Number(key) + 9) % 10]?.word));
  }
  if (key === "Backspace") return event.repeat || change((card) => decide(card, addedWords(card).slice(-1), false));
  // The letter goes into the field. Space only moves there, for a word that begins with a digit.
  if (key === " " && event.target === document.body) event.preventDefault();
  else if (!/^(\p{L}|"|Dead|Process)$/u.test(key)) return undefined;
  return field.focus();
});

on("click", "[data-command]", (button, event) => {
  // So that the next Enter saves, and does not press this button again.
  if (event.detail) button.blur();
  return (isRepeat(event) && !button.matches(".round")) || run(button.dataset.command);
});

on("change", ".keywording li input", (box) => change((card) => decide(card, [box.value], box.checked)));

on("click", "#burst ul button", (button) => {
  button.blur();
  return drawPicture(current().photos[button.value]);
});

on("submit", "#typing", async (_, event) => {
  event.preventDefault();
  const [card, text] = [current(), field.value];
  const words = await typedWords(field);
  if (!words || card !== current()) return;
  clearField(field, text);
  change(() => decide(card, words, true));
});

/** Go on where this tab left off, or else start at the photo that the address names. */
async function resume() {
  const photo = new URL(location).searchParams.get("photo");
  const kept = JSON.parse(sessionStorage.getItem(queueUrl));
  const card = kept?.cards[kept.at];
  const isSame = kept && photo === String(card ? idsOf(card)[0] : "end");
  const ids = isSame ? card && idsOf(card) : /^\d+$/.test(photo) && [Number(photo)];
  [session, isWaiting] = [isSame ? kept : freshSession(), true];
  await outbox.flush();
  const reply = await post(queueUrl, { count: ids ? 1 : 0, start_with: ids || [] }).catch(ignoreRefusal);
  const [fresh] = reply?.cards ?? [];
  if (fresh && isSame) renew(card, fresh);
  else if (fresh) session.cards.push(newCard(fresh));
  // The cards that lay ahead are asked for again, as others may have done them meanwhile.
  session.cards = session.cards.filter((each, n) => n <= session.at || each.saved.length);
  session.left = reply?.left ?? null;
  [hasEnded, isWaiting] = [false, false];
  go(session.at);
}

addEventListener("pageshow", ({ persisted }) => persisted && resume());
resume();
