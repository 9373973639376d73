// Lights up regions of a photo. An element names them in `data-lights`.
import { ask, ignoreRefusal, on, one } from "./page.js";

const outlines = new Map();
const wanted = new WeakMap();

async function outline(regionId) {
  if (!outlines.has(regionId)) {
    outlines.set(regionId, (await ask(`/api/regions/${regionId}`)).smooth_outline);
  }
  return outlines.get(regionId);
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

/** Dim all of the frame but these regions, ids with spaces between. With none, clear it. */
export async function light(frame, regionIds = "") {
  if (wanted.get(frame) === regionIds) return;
  wanted.set(frame, regionIds);
  const asked = Promise.all(regionIds.split(" ").filter(Boolean).map(outline));
  const paths = (await asked.catch(ignoreRefusal))?.filter(Boolean);
  if (wanted.get(frame) !== regionIds) return;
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

addEventListener("newresults", () => outlines.clear());

const frameOf = (source) => one(".frame", source) ?? one("#frame");

for (const [enter, leave] of [["pointerover", "pointerout"], ["focusin", "focusout"]]) {
  on(enter, "[data-lights]", (source) => light(frameOf(source), source.dataset.lights));
  on(leave, "[data-lights]", (source, event) => {
    if (source.contains(event.relatedTarget)) return;
    light(frameOf(source), one(".region[open]")?.dataset.lights);
  });
}
