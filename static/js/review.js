// A round of the review or the spot-check: one photo at a time, one key an answer.
import { once, send, takeBack } from "./corrections.js";
import { all, GLANCE_MS, isRepeat, on, one, redraw, whenDrawn, withArguments } from "./page.js";
import { light } from "./spotlight.js";

const frames = () => all("#review .frame");
const position = () => Number(one("#review").dataset.at);

/** When the photo came into view; Infinity while it has not. */
let shownAt = Infinity;

async function show() {
  const [at, frame] = [position(), frames()[position()]];
  shownAt = Infinity;
  if (!frame) return;
  frames().forEach((each, n) => {
    each.hidden = n !== at;
    if (n >= at && n <= at + 2) one("img", each).loading = "eager";
  });
  light(frame, frame);
  one("#review progress").value = at;
  one("#review output").value = `${at + 1} of ${frames().length}`;
  one("[data-answer=undo]").disabled = !at;
  await one("img", frame).decode().catch(() => {});
  if (!frame.hidden) shownAt = performance.now();
}

async function answer(action) {
  const [review, at] = [one("#review"), position()];
  const [frame, to] = action === "undo" ? [frames()[at - 1], at - 1] : [frames()[at], at + 1];
  if (!frame) return;
  if (action === "undo") {
    if (frame.dataset.batch) await takeBack(frame.dataset.batch);
    frame.dataset.batch = "";
  } else if (action !== "skip") {
    const correction = { action, word: review.dataset.word, image_ids: [Number(frame.dataset.image)] };
    frame.dataset.batch = (await send(correction)).batch;
  }
  review.dataset.at = to;
  history.replaceState(null, "", withArguments({ at: to || null }));
  // The server draws the end of a round, with its tally.
  if (Math.max(at, to) === frames().length) await redraw();
  else show();
}

// A key that comes during a save, or before the photo could be seen, is not about that photo.
on("click", "[data-answer]", (button, event) => {
  const isBlind = button.dataset.answer !== "undo" && performance.now() - shownAt < GLANCE_MS;
  return isBlind || isRepeat(event) || once("answer", one("#review"), () => answer(button.dataset.answer));
});

whenDrawn(() => one("#review") && show());
addEventListener("pageshow", ({ persisted }) => persisted && one("#review") && redraw());
