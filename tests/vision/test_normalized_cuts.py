import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from scipy.linalg import block_diag

from searchengine.graph_cuts import normalized_cuts
from searchengine.vision.classic.normalized_cuts import segment
from searchengine.vision.classic.thesis_features import region_features


def grouped(parts):
    return sorted(np.flatnonzero(parts == part).tolist() for part in set(parts))


@given(st.lists(st.integers(1, 6), min_size=2, max_size=5), st.sampled_from([0, 1e-4]))
def test_cuts_find_the_cliques_of_a_graph(sizes, leak):
    cliques = np.repeat(np.arange(len(sizes)), sizes)
    affinity = block_diag(*(np.ones((size, size)) for size in sizes)) + leak
    assert grouped(normalized_cuts(affinity, len(sizes))) == grouped(cliques)


def test_cutting_stops_at_the_dearest_cut_or_at_single_nodes():
    affinity = block_diag(np.ones((3, 3)), np.ones((3, 3))) + 0.01
    assert grouped(normalized_cuts(affinity, 5, dearest=0.5)) == [[0, 1, 2], [3, 4, 5]]
    assert len(set(normalized_cuts(affinity, 99))) == 6


def test_segments_follow_the_edges_of_a_scene():
    y, x = np.indices((128, 192))
    things = np.where((x - 70) ** 2 + (y - 60) ** 2 < 30**2, 2, y > 75)
    colours = np.array([(110, 160, 230), (50, 140, 40), (200, 60, 30)])
    noise = np.random.default_rng(0).normal(0, 4, (128, 192, 3))
    segments = segment(Image.fromarray((colours[things] + noise).astype(np.uint8)))
    pure = sum(np.bincount(things[segments == number]).max() for number in np.unique(segments))
    assert 3 <= segments.max() + 1 <= 10
    assert pure / things.size > 0.98


@settings(max_examples=12)
@given(st.sampled_from([1, 2, 40, 3000]), st.sampled_from([1, 3, 200]), st.integers(0, 255))
def test_any_shape_of_photo_has_finite_features(width, height, spread):
    noise = np.random.default_rng(0).integers(0, spread + 1, (height, width, 3), np.uint8)
    image = Image.fromarray(noise)
    segments = segment(image)
    features = region_features(image, segments + 1)
    assert features.shape == (segments.max() + 1, 30)
    assert np.isfinite(features).all()
    assert features[:, 0].sum() == pytest.approx(1)


def test_features_of_a_red_rectangle_and_the_frame_around_it():
    labels = np.ones((40, 100), int)
    labels[10:30, 50:90] = 2
    colours = np.array([(0, 0, 0), (255, 255, 255), (255, 0, 0)], np.uint8)
    frame, rectangle = region_features(Image.fromarray(colours[labels]), labels)
    inertia = (20**2 - 1 + 40**2 - 1) / 12 / 800
    assert rectangle[:6] == pytest.approx([0.2, 0.7, 0.5, 800 / 120**2, 1, inertia])
    assert rectangle[6:18] == pytest.approx(
        [1, 0, 0, 0, 0, 0, 53.24, 80.09, 67.2, 0, 0, 0], abs=0.01
    )
    assert frame[3:5] == pytest.approx([3200 / (280 + 120) ** 2, 0.8])


def test_oriented_energy_points_up_the_slope():
    brighter_downwards = np.repeat(np.arange(0, 240, 4, dtype=np.uint8)[:, None], 60, axis=1)
    image = Image.fromarray(brighter_downwards).convert("RGB")
    energy = region_features(image, np.ones((60, 60), int))[0, 18:]
    assert energy.argmax() * 30 == 90
    assert energy[7:] == pytest.approx(0, abs=1e-4)
