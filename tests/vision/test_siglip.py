"""SigLIP's graphs against the publisher's implementation, and the vectors that regions get."""

import numpy as np
import pytest
from encoder_references import CAT, REFERENCES, TEXTS
from PIL import Image
from scipy.fft import dct
from skimage import data

from searchengine.arrays import unit
from searchengine.progress import Progress
from searchengine.vision import packing
from searchengine.vision.encoders.siglip import GRID, Siglip, TextEncoder
from searchengine.vision.text_vectors import encode_picture, word_vectors

LEFT, RIGHT = "M0 0 127 0 127 255 0 255Z", "M128 0 255 0 255 255 128 255Z"


def reference(name):
    return unit(dct(np.load(REFERENCES)[name].astype(np.float32), norm="ortho"))


def test_pictures_and_patches_get_the_publishers_vectors():
    encoder = Siglip()
    (tokens,) = encoder.encode([CAT])
    assert tokens.photo @ reference("siglip_photo") > 0.97
    (patch,) = encoder.pool(tokens, np.eye(GRID**2)[[100]])
    assert patch @ reference("siglip_patch") > 0.95


def test_texts_in_any_script_get_the_publishers_vectors():
    encoder = TextEncoder()
    ours = np.stack([encoder.encode(text.upper()) for text in TEXTS])
    assert (ours * reference("siglip_texts")).sum(axis=1).min() > 0.97


@pytest.mark.parametrize("words", [("cat", "coffee"), ("Katze", "Kaffee"), ("猫", "コーヒー")])
def test_each_region_is_nearest_to_its_own_word(words):
    halves = [Image.fromarray(each).resize((224, 224)) for each in (data.chelsea(), data.coffee())]
    vectors = encode_picture(Image.fromarray(np.hstack(halves)), [LEFT, RIGHT], None)
    fits = packing.unpack_regions(vectors.regions) @ word_vectors(words, None, 1, Progress()).T
    assert fits.argmax(axis=1).tolist() == [0, 1]


def test_packing_keeps_a_vectors_direction_and_length():
    vectors = unit(np.random.default_rng(0).normal(size=(20, packing.WIDTH)))
    regions = packing.unpack_regions(packing.pack_regions(3 * vectors))
    photos = packing.pack_photos(3 * vectors) * packing.PHOTO_STEP
    assert (regions * vectors).sum(axis=1) == pytest.approx(1, abs=0.03)
    products = packing.region_products(packing.pack_regions(vectors), np.arange(5, 9), vectors[6])
    assert products == pytest.approx(regions[5:9] @ vectors[6], abs=1e-4)
    assert (photos * vectors).sum(axis=1) == pytest.approx(1, abs=0.003)
