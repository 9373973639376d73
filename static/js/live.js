// Follows the indexer: shows its progress, and brings in new results without a reload.
import { all, ask, counted, element, ignoreRefusal, on, one, redraw, toast, whenDrawn } from "./page.js";

const [BUSY_MS, IDLE_MS, NEWS_MS] = [1000, 4000, 8000];

/** What /api/status said when the page was drawn. An error page has none. */
const drawnAt = () => JSON.parse(one("main").dataset.pulse ?? "null");
let latest = drawnAt();
let timer;

function timeLeft(seconds) {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

function showActivity() {
  const { activity } = latest;
  // Learning in the background is no reason to move the page about.
  one("#activity").hidden = !activity || Boolean(latest.learning?.is_running);
  for (const button of all("[data-train]")) button.disabled = Boolean(activity);
  if (!activity) return;
  const { stage, done, total, seconds_left: left } = activity;
  const counts = total && `${done.toLocaleString("en")} of ${total.toLocaleString("en")}`;
  // The first steps include start-up, so their pace says little.
  const estimate = done > 50 && left && `${timeLeft(left)} left`;
  one("#activity span").textContent = [stage, counts, estimate].filter(Boolean).join(" · ");
  if (total) one("#activity progress").value = done / total;
  else one("#activity progress").removeAttribute("value");
}

/** The page never changes under somebody who is working in it. */
function isInUse() {
  const working = "main [data-busy], .pick:checked, main input:focus, main select:focus";
  return Boolean(one(working) || (one("#grid") && scrollY > 300));
}

/** Beside the message, not in its place: that may be offering an undo. */
function announce({ changes }) {
  const news = element("p", { className: "learned", role: "status" }, `The model has learned from ${counted(changes, "change")}`);
  one(".learned")?.remove();
  document.body.append(news);
  setTimeout(() => news.remove(), NEWS_MS);
}

async function follow(pulse) {
  const before = latest;
  latest = pulse;
  showActivity();
  const isNew = pulse.generation !== before.generation;
  if (isNew || Boolean(pulse.activity) !== Boolean(before.activity)) {
    if (!isInUse()) await redraw();
    else if (isNew && one("#grid") && !one("#toast [data-undo]")) toast("There are new results", element("button", { id: "renew" }, "Show"));
  }
  if (pulse.learning?.learned_at !== before.learning?.learned_at && pulse.learning?.learned_at) announce(pulse.learning);
  if (pulse.training_error && !before.training_error) toast(`The training failed: ${pulse.training_error}`);
}

async function poll() {
  if (!document.hidden) await ask("/api/status").then(follow).catch(ignoreRefusal);
  pollSoon();
}

function pollSoon() {
  clearTimeout(timer);
  timer = setTimeout(poll, latest.activity || !latest.generation ? BUSY_MS : IDLE_MS);
}

on("click", "#renew", () => {
  one("#toast").replaceChildren();
  return redraw();
});

on("click", "[data-train]", async () => {
  await follow(await ask("/api/train", { method: "POST" }));
  toast("Training has started. Search goes on meanwhile.");
  pollSoon();
});

// Back shows a page as it was left, which may be before a correction.
addEventListener("pageshow", async ({ persisted }) => {
  const [navigation] = performance.getEntriesByType("navigation");
  if (!latest || !(persisted || navigation?.type === "back_forward")) return;
  const pulse = await ask("/api/status").catch(ignoreRefusal);
  const isStale = pulse && pulse.corrections_version !== drawnAt()?.corrections_version;
  if (isStale && !one("main [data-busy]")) await redraw().catch(ignoreRefusal);
});

if (latest) {
  whenDrawn(showActivity);
  pollSoon();
}
