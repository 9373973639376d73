// Lights up regions of a photo. An element names them in `data-lights`, for as long as it is
// hovered, or in `data-shows`. Other regions of the same name join in, unless it has `data-alone`.
import { all, ask, ignoreRefusal, on, one, whenDrawn } from "./page.js";

const outlines = new Map();
const wanted = new WeakMap();

async function outline(regionId, alone) {
  if (!outlines.has(regionId)) outlines.set(regionId, await ask(`/api/regions/${regionId}`));
  return outlines.get(regionId)[alone ? "smooth_outline" : "word_outline"];
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** The part of the outlines' square that shows: a tile crops a very wide or tall photo. */
function visiblePart(frame) {
  const ratio = frame.closest("[data-ratio]").dataset.ratio / (frame.clientWidth / frame.clientHeight);
  const [width, height] = [255 / Math.max(ratio, 1), 255 * Math.min(ratio, 1)];
  return [(255 - width) / 2, (255 - height) / 2, width, height].join(" ");
}

let masks = 0;

/** Dim all of the frame but the regions that the source names. Without a source, clear it. */
export async function light(frame, source) {
  if (wanted.get(frame) === source) return;
  wanted.set(frame, source);
  for (const label of all(".label", frame)) label.classList.toggle("lit", label.dataset.word === source?.dataset.word);
  const regionIds = (source?.dataset.lights ?? source?.dataset.shows)?.match(/\d+/g) ?? [];
  const asked = Promise.all(regionIds.map((id) => outline(id, "alone" in source.dataset)));
  const paths = (await asked.catch(ignoreRefusal))?.filter(Boolean);
  if (wanted.get(frame) !== source) return;
  one(".spotlight", frame)?.remove();
  if (!paths?.length || !frame.clientHeight) return;
  const [id, whole] = [`unlit-${++masks}`, { width: 255, height: 255 }];
  frame.append(shape("svg",
    { class: "spotlight", viewBox: visiblePart(frame), preserveAspectRatio: "none", "aria-hidden": true },
    shape("mask", { id }, shape("rect", { ...whole, fill: "#fff" }),
      ...paths.map((d) => shape("path", { d, "fill-rule": "evenodd" }))),
    shape("rect", { ...whole, class: "veil", mask: `url(#${id})` }),
    shape("path", { class: "edge", d: paths.join("") })));
}

let chosen = null;

/** Keep the source's regions lit on the page's one photo, whenever nothing else is pointed at. */
export function choose(source) {
  chosen = source;
  if (one("#frame")) light(one("#frame"), source);
}

whenDrawn(() => {
  outlines.clear();
  if (!chosen?.isConnected) chosen = null;
});

const frameOf = (source) => one(".frame", source) ?? one("#frame");

for (const [enter, leave] of [["pointerover", "pointerout"], ["focusin", "focusout"]]) {
  on(enter, "[data-lights]", (source) => frameOf(source) && light(frameOf(source), source));
  on(leave, "[data-lights]", (source, event) => {
    if (frameOf(source) && !source.contains(event.relatedTarget)) light(frameOf(source), chosen);
  });
}
