"""Runs the main job with an installed searchengine. Start it in an empty folder."""

from importlib.metadata import requires
from pathlib import Path

import searchengine
from searchengine.demo import compose_scene
from searchengine.web import create_app

checkout = Path(__file__).resolve().parents[1]
assert checkout not in Path(searchengine.__file__).resolve().parents, "this is the checkout"
assert not [each for each in requires("searchengine") or [] if each.startswith("torch")]

Path("photos").mkdir()
rows = ["file,keywords"]
for number in range(40):
    scene, words = compose_scene(number)
    scene.save(f"photos/{number}.jpg")
    rows.append(f"{number}.jpg,{';'.join(words)}")
Path("keywords.csv").write_text("\n".join(rows[:31]))

index = searchengine.Index("index")
index.index("photos", "keywords.csv", open_vocabulary=False)
browser = create_app(index).test_client()
assert browser.get("/api/search?q=grass+is:untagged").json["total"] > 0
for page in ("/search?q=grass", "/photos/1", "/dashboard", "/static/css/base.css"):
    assert browser.get(page).status_code == 200, page
print("The installed wheel indexes, searches and serves.")
