"""The thesis's experiments on set 001: tables 4.23 and 4.26 to 4.33."""

from .bench import MEASURES, Bench, beside, by_word, cluster_with, print_table, recall_precision

SET = "corel16k-001"

STARTS = [
    ("cooccurrence", 0, 3.1853, 0.2708),
    ("uniform", 0, 3.1836, 0.2707),
    ("random", 1, 3.1844, 0.2706),
    ("random", 2, 3.1842, 0.2709),
    ("random", 3, 3.1853, 0.2707),
]
LEFT_AT_THRESHOLD = {
    0.0: (500, 40357, 13590, 86),
    0.1: (499, 40199, 13546, 86),
    0.2: (228, 19168, 6444, 44),
    0.3: (63, 5410, 1816, 13),
    0.4: (13, 1161, 411, 5),
    0.5: (3, 187, 61, 3),
    0.6: (0, 0, 0, 0),
}
RETRAINED = {
    None: (153, 3.5602, 0.2560, 0.2708),
    0.0: (86, 3.3132, 0.2820, 0.2936),
    0.1: (80, 3.2878, 0.2853, 0.2966),
    0.2: (65, 3.1968, 0.2950, 0.3054),
    0.3: (41, 2.9685, 0.3235, 0.3320),
}
HIGHEST_PROBABILITIES = {
    "water": (0.545, 0.653, 0.657, 0.701, 0.836),
    "people": (0.520, 0.604, 0.611, 0.627, 0.744),
    "sky": (0.408, 0.492, 0.500, 0.522, 0.578),
    "sun": (0.321, 0.396, 0.400, 0.443, 0.479),
}
RECALL_PRECISION = {
    "water": [(0.884, 0.289), (0.875, 0.294), (0.875, 0.295), (0.885, 0.294), (0.902, 0.304)],
    "people": [(0.805, 0.243), (0.829, 0.244), (0.817, 0.247), (0.818, 0.253), (0.825, 0.257)],
    "sky": [(0.801, 0.253), (0.793, 0.259), (0.788, 0.261), (0.786, 0.265), (0.797, 0.270)],
    "sun": [(0.184, 0.327), (0.184, 0.327), (0.184, 0.327), (0.184, 0.333), (0.184, 0.348)],
}
CLUSTERS = {
    "water": ("beach + water", (0.99, 0.33), 428),
    "sky": ("sky", (0.57, 0.30), 178),
    "people": ("people", (0.53, 0.28), 162),
    "jet": ("jet + plane + waves", (0.30, 0.20), 54),
    "leaves": ("leaves + plants", (0.125, 0.125), 11),
    "coral": ("coral + ocean", (0.09, 0.12), 7),
    "sun": ("sun + sunset", (0.08, 0.55), 6),
}
MERGED = {
    ("normalized_score", "test"): (0.2012, 0.2242),
    ("prediction_rate", "test"): (0.2171, 0.2395),
    ("normalized_score", "train"): (0.2560, 0.2490),
    ("prediction_rate", "train"): (0.2708, 0.2616),
}
"""Table 4.33 swaps its two original training figures; these are as in tables 4.8 and 4.9."""


def starts(bench: Bench) -> None:
    rows = []
    for start, seed, information, rate in STARTS:
        trained = bench.tokens(SET, start=start, seed=seed)
        last = trained.iterations()[-1]
        rows.append(
            [
                f"{start}, seed {seed}" if seed else start,
                beside(last["log_likelihood"], -56400, 0),
                beside(last["mutual_information"], information),
                beside(trained.on("train").scores["prediction_rate"], rate),
            ]
        )
    print_table("Table 4.23: where EM starts", ["start", "log-likelihood", "bits", "PR"], rows)


def refusing(bench: Bench) -> None:
    trained = bench.tokens(SET)
    train, test = (
        {row["threshold"]: row for row in trained.on(photos).tables["null_sweep"]}
        for photos in ("train", "test")
    )
    rows = []
    for at, published in LEFT_AT_THRESHOLD.items():
        ours = train[at]["blobs"], train[at]["regions"], test[at]["regions"], train[at]["words"]
        rows.append([at, *(beside(*pair, 0) for pair in zip(ours, published, strict=True))])
    headings = ["threshold", "blobs", "training regions", "test regions", "words"]
    print_table("Table 4.26: what is left at each null threshold", headings, rows)
    _retraining(bench)


def _retraining(bench: Bench) -> None:
    labels, scores, probabilities, rates = [], [], [], []
    for place, (threshold, (words, *published)) in enumerate(RETRAINED.items()):
        options = {} if threshold is None else {"null_threshold": threshold, "retrain": True}
        trained = bench.tokens(SET, **options)
        found = trained.on("train")
        kept = trained.index.sql("SELECT count(*) FROM words WHERE predicted").rows[0][0]
        labels.append("all words" if threshold is None else f"over {threshold}")
        ours = [found.scores[measure] for measure in MEASURES]
        scores.append([labels[-1], beside(kept, words, 0), *map(beside, ours, published)])
        highest = dict(
            trained.index.sql(
                "SELECT word, max(probability) FROM translation JOIN words USING (word_id) "
                "GROUP BY word"
            ).rows
        )
        probabilities.append(
            [beside(highest.get(w, 0), p[place], 2) for w, p in HIGHEST_PROBABILITIES.items()]
        )
        counts = by_word(found.tables["region_words"], threshold=0)
        rates.append(
            [recall_precision(counts.get(w), p[place]) for w, p in RECALL_PRECISION.items()]
        )
    headings = ["vocabulary", "words", *MEASURES.values()]
    print_table("Table 4.27: retraining, scored on the training photos", headings, scores)
    for title, columns in (
        ("Table 4.28: each word's highest probability", probabilities),
        ("Table 4.29: recall, precision of the regions' words", rates),
    ):
        print_table(title, ["word", *labels], zip(RECALL_PRECISION, *columns, strict=True))


def merging(bench: Bench) -> None:
    found = []
    for options in ({}, {"cluster_count": 100}):
        trained = bench.tokens(SET, **options)
        found.append({photos: trained.on(photos) for photos in ("train", "test")})
    clusters = by_word(found[1]["test"].tables["best_words"], method="model")
    rows = []
    for word, (members, published, right) in CLUSTERS.items():
        row = cluster_with(word, clusters)
        assert row is not None
        rows.append(
            [
                f"{row['word']} ({members})",
                recall_precision(row, published),
                beside(row["true_positives"], right, 0),
                row["false_positives"],
                row["false_negatives"],
            ]
        )
    headings = ["cluster", "recall, precision", "right", "wrong", "missed"]
    print_table("Tables 4.31 and 4.32: seven of 100 clusters, on the test photos", headings, rows)
    rows = [
        [
            f"{MEASURES[measure]} {photos}",
            *map(beside, (each[photos].scores[measure] for each in found), published),
        ]
        for (measure, photos), published in MERGED.items()
    ]
    print_table("Table 4.33: before and after clustering", ["", "153 words", "100 clusters"], rows)
