"""Spells out what format 1's recipes meant, and gives the manifest's fields their names."""

import hashlib
import shutil
from typing import Any

from searchengine.store.layout import read_json, write_json
from searchengine.store.work import Work

_FIELDS = ("encoder", "patches", "regions", "smallest_area", "siglip")
_VISION = {
    "default": ("dinov2-small", 176, 8, 0.003, False),
    "accurate": ("dinov2-base", 260, 12, 0.003, True),
    "thesis": (None, 176, 8, 0.0, False),
    "eccv2002": (None, 176, 10, 0.02, False),
}
_FIRST_SIGLIP = "siglip-base-dct"


def upgrade(work: Work) -> None:
    folder = work.folder
    with work.change():
        # Settings that had never departed from the defaults were not stored.
        work.set("settings", _resolved(work.get("settings", {})))
        work.execute("UPDATE folders SET named_in = ?", [folder.id])
        for table in ("pictures", "picture_regions"):
            work.execute(f"DELETE FROM {table} WHERE analysis = ?", [_FIRST_SIGLIP])
        work.execute("DELETE FROM state WHERE name = ?", [f"shape {_FIRST_SIGLIP}"])
        # Format 1 kept what it knew of photos that had gone.
        stored = max(
            (work.shape(name).rows("region_counts") for name in work.analyses()), default=0
        )
        if stored > work.value("SELECT count(DISTINCT (picture_key, orientation)) FROM files"):
            work.owe_erasure()
    manifest = read_json(folder.pointer)
    if manifest and "vision" not in manifest["settings"]:
        manifest["settings"] = _resolved(manifest["settings"])
        manifest["segments"] = [
            {"name": name, "start": start, "stop": stop}
            for name, start, stop in manifest["segments"]
        ]
        write_json(folder.pointer, manifest | {"text_model": None})
    shutil.rmtree(folder.vectors(_FIRST_SIGLIP), ignore_errors=True)
    for path in folder.published.glob("lexicon-*/text_*"):
        path.unlink()


def _resolved(settings: dict[str, Any]) -> dict[str, Any]:
    vision = dict(zip(_FIELDS, _VISION[settings.get("recipe", "default")], strict=True))
    written = ", ".join(f"{name}={value!r}" for name, value in vision.items())
    digest = hashlib.sha256(f"1 VisionSettings({written})".encode()).hexdigest()
    name = f"{vision['encoder'] or 'cuts'}-{digest[:8]}"
    return {"vision": vision, "vision_name": name} | settings
