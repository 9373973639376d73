"""Normalized cuts (Shi and Malik, 2000), which the papers use on both pixels and words.

A graph is cut in two where little weight crosses compared with the weight on each side:

    Ncut(A, B) = cut(A, B) / assoc(A, all) + cut(A, B) / assoc(B, all)

The graphs here are small, so a dense eigensolver is far quicker than an iterative one.
"""

import heapq

import numpy as np

from searchengine.arrays import Array


def normalized_cuts(affinity: Array, count: int, dearest: float = np.inf) -> Array:
    """(nodes,): each node's part, from 0.

    Makes the cheapest cut of any part, until there are `count` parts or every cut costs more than
    `dearest`. `affinity` is symmetric, and every node has some, if only with itself.
    """
    parts = np.zeros(len(affinity), np.intp)
    cuts: list[tuple[float, int, Array]] = []
    changed = [0]
    for new_part in range(1, count):
        for part in changed:
            nodes = np.flatnonzero(parts == part)
            if len(nodes) > 1:
                cost, side = _cheapest_cut(affinity[np.ix_(nodes, nodes)])
                heapq.heappush(cuts, (cost, part, nodes[side]))
        if not cuts or cuts[0][0] > dearest:
            break
        _, part, leaving = heapq.heappop(cuts)
        parts[leaving] = new_part
        changed = [part, new_part]
    return parts


def _cheapest_cut(affinity: Array) -> tuple[float, Array]:
    """Orders the nodes by the second eigenvector, and tries a cut after each."""
    degrees = affinity.sum(axis=1)
    scale = degrees**-0.5
    # The first eigenvector is known. Taking it out keeps the second well defined when the graph
    # is in pieces and the two would tie.
    first = np.sqrt(degrees / degrees.sum())
    deflated = affinity * np.outer(scale, scale) - 2 * np.outer(first, first)
    # Asked for the last eigenvector alone, LAPACK can return none when eigenvalues tie.
    _, vectors = np.linalg.eigh(deflated)
    order = np.argsort(vectors[:, -1] * scale, kind="stable")

    ordered = affinity[np.ix_(order, order)]
    within = np.cumsum(2 * np.tril(ordered, -1).sum(axis=1) + ordered.diagonal())[:-1]
    before = np.cumsum(degrees[order])[:-1]
    after = np.cumsum(degrees[order][::-1])[-2::-1]
    costs = (before - within) * (1 / before + 1 / after)
    best = int(costs.argmin())
    return float(costs[best]), order[: best + 1]
