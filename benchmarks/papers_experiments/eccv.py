"""The ECCV paper's tokens: tables 1 to 3, and the compounds that it hoped for."""

from searchengine.evaluation.evaluating import Evaluation

from .bench import Bench, beside, by_word, cluster_with, print_table, recall_precision

THRESHOLDS = (0, 0.1, 0.2, 0.3, 0.4)
TABLE_1 = {
    "petals": (0.50, 1.00), "sky": (0.83, 0.34), "flowers": (0.67, 0.21), "horses": (0.58, 0.27),
    "foals": (0.56, 0.29), "mare": (0.78, 0.23), "tree": (0.77, 0.20), "people": (0.74, 0.22),
    "water": (0.74, 0.24), "sun": (0.70, 0.28), "bear": (0.59, 0.20), "stone": (0.48, 0.18),
    "buildings": (0.48, 0.17), "snow": (0.48, 0.17),
}  # fmt: skip
TABLE_2 = {
    "petals": (0.50, 1.00), "sky": (0.83, 0.31), "people": (0.78, 0.26), "water": (0.75, 0.25),
    "mare": (0.78, 0.23), "tree": (0.71, 0.19), "sun": (0.60, 0.38), "grass": (0.57, 0.19),
    "stone": (0.57, 0.16), "foals": (0.56, 0.26), "coral": (0.56, 0.19), "scotland": (0.55, 0.20),
    "flowers": (0.48, 0.17), "buildings": (0.44, 0.16),
}  # fmt: skip
GOOD_WORDS = {"base": (14, 14, 5, 1, 1), "retrained": (14, 14, 13, 4, 0)}
TABLE_3 = {
    "horses": [(0.83, 0.18), (0.77, 0.16), (0.77, 0.27)],
    "flowers": [(0.69, 0.22), (0.63, 0.25), (0.60, 0.19)],
    "plane": [(0.12, 0.14), (0.46, 0.18), (0.43, 0.17)],
    "pool": [(0.33, 0.31), (0.17, 0.50), (0.75, 0.27)],
    "sun": [(0.60, 0.30), (0.70, 0.30), (0.62, 0.35)],
    "sky": [(0.83, 0.30), (0.82, 0.31), (0.87, 0.36)],
    "water": [(0.77, 0.26), (0.72, 0.25), (0.70, 0.26)],
    "tree": [(0.73, 0.20), (0.76, 0.20), (0.58, 0.20)],
    "people": [(0.68, 0.24), (0.62, 0.26), (0.54, 0.25)],
}


def eccv(bench: Bench) -> None:
    def test(model: int, **training: object) -> Evaluation:
        return bench.tokens("corel5k", "eccv2002", model=model, **training).on("test")

    base, second, retrained = test(1, compounds=True), test(2), test(1, retrain=True)
    words = [
        by_word(each.tables["region_words"], threshold=0) for each in (base, second, retrained)
    ]
    rows = [
        [
            word,
            recall_precision(words[0].get(word), TABLE_1.get(word, ())),
            recall_precision(words[1].get(word)),
            recall_precision(words[2].get(word), TABLE_2.get(word, ())),
        ]
        for word in TABLE_1 | TABLE_2
    ]
    predictable = [each.tables["null_sweep"][0]["words"] for each in (base, second, retrained)]
    rows.append(["predictable words", beside(predictable[0], 80, 0), *predictable[1:]])
    headings = ["word", "Model 1", "Model 2", "Model 1, retrained"]
    print_table("ECCV tables 1 and 2: recall, precision at threshold 0", headings, rows)

    best = base.tables["blob_scores"]
    stray = max((row for row in best if row["rank"] == 1), key=lambda row: row["regions"])
    print(f"Blob {stray['blob_id']}, {stray['word']}, is in {stray['regions']} test photos.\n")

    rows = []
    for (name, published), found in zip(GOOD_WORDS.items(), (base, retrained), strict=True):
        good = {row["threshold"]: row["good_words"] for row in found.tables["null_sweep"]}
        rows.append(
            [name, *(beside(good[t], n, 0) for t, n in zip(THRESHOLDS, published, strict=True))]
        )
    print_table("ECCV tables 1 and 2: good words by threshold", ["", *map(str, THRESHOLDS)], rows)

    rounds = [
        by_word(test(1, cluster_rounds=n).tables["region_words"], threshold=0) for n in (1, 2, 3)
    ]
    rows = []
    for word, by_round in TABLE_3.items():
        clusters = [cluster_with(word, each) for each in rounds]
        rows.append(
            [
                word,
                *map(recall_precision, clusters, by_round),
                (clusters[-1] or {}).get("word", "–"),
            ]
        )
    headings = ["cluster with", "round 1", "round 2", "round 3", "members after round 3"]
    print_table("ECCV table 3: recall, precision of clusters", headings, rows)

    pairs = [f"{row['modifier']} + {row['head']}" for row in base.tables["compounds"]]
    print(f"**Compounds in the ECCV tokens, strongest first:** {', '.join(pairs)}.\n")
