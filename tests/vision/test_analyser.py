"""Regions, masks and vectors, from the real model."""

import numpy as np
import pytest
from hypothesis import given, strategies
from PIL import Image
from scipy.ndimage import zoom
from skimage import data

from searchengine.arrays import unit
from searchengine.progress import Progress
from searchengine.vision.analyser import Analyser, prepare
from searchengine.vision.outlines import outline_mask, regions_from_labels
from searchengine.vision.settings import DEFAULT


@pytest.fixture(scope="module")
def analyser():
    prepare(DEFAULT, None, Progress())
    return Analyser(DEFAULT)


@pytest.fixture(scope="module")
def cat():
    return Image.fromarray(data.chelsea())


def test_regions_come_largest_first_and_agree_with_their_mask(analyser, cat):
    analysis, mask = analyser.analyse_with_mask(cat, (300, 200))
    areas = [region.area for region in analysis.regions]
    assert areas == sorted(areas, reverse=True)
    assert sum(areas) == pytest.approx(1)
    assert mask.shape == (200, 300)
    assert np.bincount(mask.ravel())[1:] / mask.size == pytest.approx(areas, abs=0.03)
    drawn = [outline_mask(region.outline, (300, 200)) for region in analysis.regions]
    assert sum((inside & (mask == n)).mean() for n, inside in enumerate(drawn, 1)) > 0.8
    assert analysis.regions == analyser.analyse(cat).regions


def test_regions_follow_an_objects_edge_and_not_the_patches(analyser):
    rows, columns = np.indices((220, 320))
    disc = np.hypot(rows - 103, columns - 171) < 62
    grass = data.grass()[:220, :320, None] * np.array([0.3, 0.8, 0.2])
    picture = np.where(disc[..., None], data.chelsea()[40:260, 60:380], grass).astype(np.uint8)
    _, mask = analyser.analyse_with_mask(Image.fromarray(picture), (320, 220))
    inside = [n for n in np.unique(mask) if disc[mask == n].mean() > 0.5]
    found = np.isin(mask, inside)
    assert (found & disc).sum() / (found | disc).sum() > 0.93


def test_a_photos_vectors_fit_in_7100_bytes_and_do_not_depend_on_its_batch(analyser, cat):
    alone = analyser.analyse(cat)
    _, among = analyser.analyse_all([Image.new("RGB", cat.size, "white"), cat])
    assert np.array_equal(alone.photo_vector, among.photo_vector)
    assert np.array_equal(alone.region_vectors, among.region_vectors)
    assert alone.photo_vector.nbytes + DEFAULT.regions * alone.region_vectors[0].nbytes <= 7100


def test_a_reframed_copy_is_nearer_than_a_grey_one_and_both_than_another_photo(analyser, cat):
    reframed, grey = cat.crop((15, 10, 451, 300)), cat.convert("L").convert("RGB")
    pictures = [cat, reframed, grey, Image.fromarray(data.coffee())]
    vectors = unit(np.stack([each.photo_vector for each in analyser.analyse_all(pictures)]))
    _, to_reframed, to_grey, to_other = vectors @ vectors[0]
    assert to_reframed > 0.9 > to_grey > 0.5 > to_other


@pytest.mark.parametrize("size", [(1, 1), (2000, 3), (5, 900), (64, 64)])
def test_a_blank_picture_of_any_shape_has_regions(analyser, size):
    analysis, mask = analyser.analyse_with_mask(Image.new("RGB", size, "black"), size)
    assert len(analysis.regions) == len(analysis.region_vectors) >= mask.max() >= mask.min() >= 1
    assert analysis.region_vectors.any(axis=1).all()
    assert all(region.outline.startswith("M") for region in analysis.regions)


@given(strategies.integers(0, 10_000), strategies.integers(1, 6))
def test_outlines_redraw_their_regions(seed, count):
    fields = zoom(np.random.default_rng(seed).random((count, 3, 4)), (1, 11, 12), order=1)
    labels = np.unique(fields.argmax(axis=0), return_inverse=True)[1] + 1
    enlarged = labels.repeat(5, axis=0).repeat(5, axis=1)
    for number, region in enumerate(regions_from_labels(labels), 1):
        assert region.area == (labels == number).mean()
        assert (outline_mask(region.outline, (240, 165)) != (enlarged == number)).mean() < 0.06


def test_an_outline_keeps_its_hole_and_reaches_the_corners():
    labels = np.ones((30, 40), int)
    labels[10:20, 10:30] = 2
    around, middle = regions_from_labels(labels)
    inside = outline_mask(around.outline, (400, 300))
    assert inside[[0, 0, -1, -1], [0, -1, 0, -1]].all()
    assert not inside[150, 200]
    assert middle.box == pytest.approx((0.25, 1 / 3, 0.75, 2 / 3))
