// The review queue and the spot-check: one photo at a time, one key an answer.
import { send, takeBack } from "./corrections.js";
import { all, on, one, redraw, whenDrawn, withArguments } from "./page.js";
import { light } from "./spotlight.js";

let answers = [];
let underWay = Promise.resolve();

const frames = () => all("#review .frame");
const count = (action) => answers.filter((answer) => answer.action === action).length;

function show() {
  const at = answers.length;
  frames().forEach((frame, n) => {
    frame.hidden = n !== at;
    if (n <= at + 2) one("img", frame).loading = "eager";
  });
  light(frames()[at], frames()[at]);
  one("#review progress").value = at;
  one("#review output").value = `${at + 1} of ${frames().length}`;
}

function finish() {
  const skipped = Number(new URL(location).searchParams.get("offset")) + count("skip");
  const changes = "tallied" in one("#review").dataset
    ? { seed: null, right: count("confirm"), wrong: count("reject") }
    : { offset: skipped || null };
  history.replaceState(null, "", withArguments(changes));
  return redraw();
}

async function answer(action) {
  const frame = frames()[answers.length];
  if (!frame) return;
  if (action === "undo") {
    if (answers.at(-1)?.batch) await takeBack(answers.at(-1).batch);
    answers.pop();
  } else {
    const correction = { action, word: one("#review").dataset.word, image_ids: [Number(frame.dataset.image)] };
    answers.push({ action, batch: action !== "skip" && await send(correction) });
  }
  await (answers.length < frames().length ? show() : finish());
}

// Answers take turns, so that quick keys never land on the same photo.
on("click", "[data-answer]", (button) => {
  const turn = underWay.then(() => answer(button.dataset.answer));
  underWay = turn.catch(() => {});
  return turn;
});

whenDrawn(() => {
  answers = [];
  if (one("#review")) show();
});
