// Draws the cataloguing screen.
import { otherWords, tickedWords } from "./card.js";
import { all, counted, element, one, prepare } from "./page.js";
import { light } from "./spotlight.js";

const PICTURES_KEPT = 12;

/** Decoded ahead of time, so that the next photo is there at once. */
const pictures = new Map();

export function preload(photo) {
  if (!pictures.has(photo.large)) {
    const image = element("img", { src: photo.large, alt: photo.name });
    pictures.set(photo.large, { image, ready: image.decode().catch(() => {}) });
    if (pictures.size > PICTURES_KEPT) pictures.delete(pictures.keys().next().value);
  }
  return pictures.get(photo.large);
}

/** Resolves once it can be seen. */
export function drawPicture(photo) {
  const [frame, { image, ready }] = [one("#frame"), preload(photo)];
  light(frame, null);
  frame.replaceChildren(image);
  Object.assign(frame.dataset, { ratio: photo.width / photo.height, width: photo.width, image: photo.image_id });
  prepare(frame.parentElement);
  return ready;
}

export function drawPhotos(card) {
  for (const id of ["frame", "keywording"]) one(`#${id}`).hidden = !card;
  one("#finished").hidden = true;
  one("#burst").hidden = !(card?.photos.length > 1);
  if (!card) return;
  const [photo] = card.photos;
  Object.assign(one("#name"), { textContent: photo.name, href: `/photos/${photo.image_id}` });
  one("#caption").textContent = [photo.caption, photo.date_text].filter(Boolean).join(" · ");
  one("#is-done").hidden = !photo.is_done;
  one("#burst span").textContent = `A burst: all ${card.photos.length} photos get these words.`;
  one("#burst ul").replaceChildren(...card.photos.map((each, n) => element("li", {},
    element("button", { type: "button", value: n, title: each.name }, element("img", { src: each.thumbnail, alt: each.name })))));
}

function tick(word, isTicked, className, ...children) {
  const box = element("input", { type: "checkbox", value: word, checked: isTicked });
  return element("li", {}, element("label", { className }, box, ...children));
}

/** A key whose word is not what it was `before` flashes. */
export function drawWords(card, before = card.suggestions) {
  const [ticked, focused] = [tickedWords(card), document.activeElement.closest(".keywording li input")?.value];
  one("#offered").replaceChildren(...card.suggestions.map(({ word, merit, region_id: region }, n) => {
    const isTheirs = card.present.includes(word) || card.absent.includes(word);
    const isNew = before[n]?.word !== word;
    const bar = element("span", { className: "bar guessed", hidden: isTheirs });
    bar.style.setProperty("--share", merit);
    const row = tick(word, ticked.includes(word), isNew ? "changed" : "",
      element("span", { className: "word" }, word), bar, element("kbd", {}, String((n + 1) % 10)));
    row.dataset.lights = region ?? "";
    return row;
  }));
  one("#own").replaceChildren(...otherWords(card).map((word) => tick(word, ticked.includes(word), "chip", word)));
  all(".keywording li input").find((box) => box.value === focused)?.focus();
}

export function drawTally({ done, left, canGoBack, canUndo, canCopy, outbox }) {
  one("#tally").value = left === null ? "" : `${done.toLocaleString("en")} done · ${left.toLocaleString("en")} left`;
  one("#share-done").value = done / (done + left || 1);
  for (const [name, isPossible] of [["back", canGoBack], ["undo", canUndo], ["copy", canCopy]]) {
    for (const button of all(`[data-command=${name}]`)) button.disabled = !isPossible;
  }
  const saving = one("#saving");
  saving.value = outbox.trouble ? `${counted(outbox.size, "photo")} not saved yet; trying again` : outbox.size ? "Saving…" : done ? "Saved" : "";
  saving.className = outbox.trouble ? "late" : "";
}

export function drawEnd(done, skipped) {
  const [end, revisit] = [one("#finished"), one("[data-command=revisit]")];
  end.hidden = false;
  one("h2", end).textContent = done ? `${counted(done, "photo")} done` : "Nothing to keyword here";
  one("p", end).textContent = skipped ? `All that is left is the ${counted(skipped, "photo")} that you skipped.` : "No photo of this search is left to do.";
  revisit.hidden = !skipped;
}
