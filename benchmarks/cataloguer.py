"""A simulated cataloguer takes photos to their true keywords on the cataloguing screen.

    python benchmarks/cataloguer.py INDEX TRUTH.csv [--browser N]

The index has the table's photos without their keywords; it is copied, and the copy is worked on
through the screen's own requests, with no training in between. The cataloguer mends the first
wrong tick in the list, or else types the first missing word, looks again, and presses Enter when
all is right. Each of those is one action. They never use the key for the previous photo's words.

To choose a setting, give the index a part of the training table, and this the rest.
"""

import argparse
import csv
import os
import shutil
import statistics
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from common import report, serving

from searchengine import Index
from searchengine.search.suggesting import Suggestion
from searchengine.text.words import word_key
from searchengine.web import create_app

QUEUE = "/api/catalogue/queue?q=is:untagged"

Suggest = Callable[[list[str], list[str], list[str]], Sequence[Suggestion]]

_ENTER_TO_PHOTO = """async () => {
  await new Promise((resolve) => setTimeout(resolve, 700));
  const frame = document.querySelector("#frame");
  const [before, started] = [frame.dataset.image, performance.now()];
  document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", bubbles: true}));
  const nextFrame = () => new Promise(requestAnimationFrame);
  while (frame.dataset.image === before || !frame.querySelector("img").complete) {
    if (document.querySelector("#finished").checkVisibility()) return null;
    await nextFrame();
  }
  // A frame is on the screen once the one after it begins.
  await nextFrame();
  await nextFrame();
  return performance.now() - started;
}"""


def mend(truth: list[str], shown: Sequence[Suggestion], suggest: Suggest) -> Counter[str]:
    """The actions that one photo takes."""
    actions, absent = Counter(["Enter"]), list[str]()
    present = [each.word for each in shown if each.ticked]
    while True:
        wrong = next((each for each in shown if each.ticked != (each.word in truth)), None)
        offered = [each.word for each in shown]
        if wrong:
            (absent if wrong.ticked else present).append(wrong.word)
            present = [word for word in present if word not in absent]
            actions["number keys"] += 1
        elif missing := [word for word in truth if word not in (*present, *offered)]:
            present.append(missing[0])
            actions["typed words"] += 1
        else:
            return actions
        shown = suggest(present, absent, offered)


def on_the_screen(index: Index, truth: dict[int, list[str]]) -> list[Counter[str]]:
    client, costs, skip = create_app(index).test_client(), [], list[int]()

    def post(address: str, **body: object) -> dict:
        reply = client.post(address, json=body)
        assert reply.status_code < 300, reply.text
        return reply.json

    while cards := post(QUEUE, count=1, skip=skip, bursts=False)["cards"]:
        image_id = cards[0]["photos"][0]["image_id"]
        if image_id not in truth:
            skip.append(image_id)
            continue

        def suggest(present, absent, offered, image_id=image_id):
            ticks = {"image_id": image_id, "present": present, "absent": absent, "offered": offered}
            reply = post("/api/catalogue/suggestions", **ticks)
            return [Suggestion(**each) for each in reply["suggestions"]]

        words = as_spelled(index, truth[image_id])
        costs.append(mend(words, [Suggestion(**each) for each in cards[0]["suggestions"]], suggest))
        post("/api/corrections", action="save", image_ids=[image_id], confirmed=words, done=True)
    return costs


def milliseconds_to_next_photo(index: Path, photos: int) -> list[float]:
    from playwright.sync_api import sync_playwright

    with serving(index) as server, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"http://127.0.0.1:{server.port}/catalogue?q=is:untagged")
        page.locator("#frame img").wait_for()
        times: list[float] = []
        while len(times) < photos and (taken := page.evaluate(_ENTER_TO_PHOTO)):
            times.append(taken)
        return times


def as_spelled(index: Index, words: list[str]) -> list[str]:
    """In the collection's spelling, as the field for words would take them."""
    known = ((index.searcher.vocabulary.inflected(word), word) for word in words)
    return list({word_key(w): w for w in (k[0].word if k else w for k, w in known)}.values())


def read_truth(index: Index, table: Path) -> dict[int, list[str]]:
    rows = index.snapshot.rows("SELECT image_id, parse_filename(path) AS name FROM images")
    image_ids = {row["name"]: row["image_id"] for row in rows}
    with table.open(newline="", encoding="utf-8") as file:
        return {
            image_ids[row["file"]]: [word for word in row["keywords"].split(";") if word]
            for row in csv.DictReader(file)
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("index", type=Path)
    parser.add_argument("table", type=Path, help="with the columns file and keywords")
    parser.add_argument("--photos", type=int, help="only the table's first so many")
    parser.add_argument("--browser", type=int, metavar="N", help="also time N presses of Enter")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SEARCHENGINE_DATA"] = scratch  # for the backups of the copies' corrections
        index = Index(shutil.copytree(given.index, Path(scratch, "worked")))
        truth = dict(list(read_truth(index, given.table).items())[: given.photos])
        costs = on_the_screen(index, truth)
        total = sum(costs, Counter[str]())
        parts = ", ".join(f"{name} {count / len(costs):.2f}" for name, count in total.items())
        report(f"Actions a photo, on {len(costs)}", f"{total.total() / len(costs):.2f} ({parts})")
        by_hand = statistics.mean(len(words) + 1 for words in truth.values())
        report("Typing every word", f"{by_hand:.2f}")
        if given.browser:
            copy = shutil.copytree(given.index, Path(scratch, "timed"))
            times = milliseconds_to_next_photo(copy, given.browser)
            slow = statistics.quantiles(times, n=20, method="inclusive")[-1]
            figures = f"median {statistics.median(times):.0f} ms, 95th percentile {slow:.0f} ms"
            report(f"From Enter to the next photo, {len(times)} times", figures)


if __name__ == "__main__":
    main()
