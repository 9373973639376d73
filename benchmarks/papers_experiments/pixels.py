"""The experiments that need pixels or masks, on Corel-5k and MSRC."""

from .bench import MEASURES, Bench, beside, by_word, print_table

BLOB_COUNTS = (50, 100, 200, 500)
FEATURE_SETS = {
    "all 30": ({}, (5.2089, 0.2012, 0.2171), (315, 444)),
    "11 components": ({"components": 11}, (5.1967, 0.2006, 0.2164), (285, 422)),
    "colour and texture": ({"features": tuple(range(6, 30))}, (5.1915, 0.2008, 0.2166), (283, 408)),
    "colour": ({"features": tuple(range(6, 18))}, (5.0018, 0.2175, 0.2330), (271, 457)),
}
INFORMATION = {"k-means": 1.25, "clusters": 1.24, "fixed": 1.32, "nearest": None}
MSRC_CLUSTERS = 14
"""Two thirds of its 21 words, as the thesis keeps 100 of 153."""


def corel(bench: Bench) -> None:
    rows = []
    for blobs in BLOB_COUNTS:
        trained = bench.photos("corel5k", blobs=blobs)
        train, test = trained.on("train").scores, trained.on("test").scores
        figures = [train["prediction_rate"], *(test[m] for m in ("prediction_rate", "f1", "map"))]
        likelihood = trained.iterations()[-1]["log_likelihood"]
        rows.append([blobs, f"{likelihood:,.0f}", *(f"{figure:.4f}" for figure in figures)])
    headings = ["blobs", "log-likelihood", "PR train", "PR test", "F1 test", "mAP test"]
    print_table("Figures 4.20 and 4.21: `thesis` from the Corel-5k pixels", headings, rows)


def features(bench: Bench) -> None:
    rows = []
    for name, (options, annotation, correspondence) in FEATURE_SETS.items():
        scores = bench.photos("corel5k", **options).on("test").scores
        regions = bench.photos("msrc", **options).on("test", masks=True).scores["correspondence"]
        right = regions["correct_first"], regions["correct_any"]
        rows.append(
            [
                name,
                *map(beside, (scores[measure] for measure in MEASURES), annotation),
                *map(beside, right, correspondence, (0, 0)),
            ]
        )
    headings = ["features", *MEASURES.values(), "right, first label", "right, any label"]
    labelled = f"{regions['labelled_regions']:,} labelled MSRC regions"
    print_table(f"Table 4.24: Corel-5k's test photos, and {labelled}", headings, rows)
    _clusters(bench)


def _clusters(bench: Bench) -> None:
    found = bench.photos("msrc", cluster_count=MSRC_CLUSTERS).on("test", masks=True)
    counts = ("predicted", "first_label", "correct_first", "any_label", "correct_any")
    clusters = by_word(found.tables["correspondence"], method="model")
    rows = [[name, *(row[c] for c in counts)] for name, row in clusters.items() if " + " in name]
    rows.append(
        [f"all {MSRC_CLUSTERS}", *(sum(row[c] for row in clusters.values()) for c in counts)]
    )
    headings = ["cluster", "predicted", "first label", "right", "any label", "right"]
    print_table("Table 4.30: correspondence of clusters on MSRC", headings, rows)


def labelled(bench: Bench) -> None:
    masks = bench.data / "msrc" / "masks"
    runs = [(0, "alignments")] + [(n, s) for n in (10, 50) for s in (*INFORMATION, "alignments")]
    for recipe in ("thesis", "default"):
        rows = []
        for count, strategy in runs:
            options = {"masks": masks, "labelled_photos": count, "strategy": strategy}
            trained = bench.photos("msrc", recipe, **(options if count else {}))
            found = trained.on("test", masks=True)
            regions, words = found.scores["correspondence"], found.tables["null_sweep"][0]
            bits = trained.iterations()[-1]["mutual_information"]
            published = INFORMATION.get(strategy) if recipe == "thesis" else None
            figures = regions["rate_first"], regions["mean_iou"]
            errors = 1 - words["share_right"], 1 - words["share_found"]
            rows.append(
                [
                    count,
                    strategy if count else "none",
                    "–" if strategy == "nearest" else beside(bits, published, 2),
                    *(f"{figure:.3f}" for figure in (*figures, *errors)),
                ]
            )
        headings = ["labelled photos", "strategy", "bits", "regions right", "mean IoU"]
        title = f"Tables 4.35, 4.37 and 4.38: labelled MSRC photos, recipe `{recipe}`"
        print_table(title, [*headings, "false positive rate", "false negative rate"], rows)
