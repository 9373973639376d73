"""Every layout of samples that the TIFF standard allows gives the same picture."""

import io
from itertools import product

import numpy as np
import pytest
import tifffile
from photo_files import corners, quarters

from searchengine.collection.images.decoding import decode

TYPES = ["u1", "u2", "u4", "i2", "f2", "f4", "f8"]


def samples(photometric, dtype, alpha):
    picture = quarters().convert({"rgb": "RGB", "separated": "CMYK"}.get(photometric, "L"))
    tones = np.atleast_3d(np.asarray(picture)) / 255
    if photometric == "miniswhite":
        tones = 1 - tones
    if alpha:
        tones = np.dstack([tones, np.ones(tones.shape[:2])])
    return (tones * (1 if dtype[0] == "f" else np.iinfo(dtype).max)).astype(dtype)


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("photometric", ["minisblack", "miniswhite", "rgb", "separated"])
def test_a_valid_tiff_is_read_rightly(photometric, dtype):
    expected = quarters().convert("L" if photometric.startswith("min") else "RGB").convert("RGB")
    for layout in product([None, "unassalpha", "assocalpha"], [False, True], "<>", [None, "lzw"]):
        alpha, planar, byteorder, compression = layout
        data, file = samples(photometric, dtype, alpha), io.BytesIO()
        tifffile.imwrite(
            file,
            (data.transpose(2, 0, 1) if planar else data).squeeze(),
            photometric=photometric,
            planarconfig=("separate" if planar else "contig") if data.shape[2] > 1 else None,
            extrasamples=[alpha] if alpha else None,
            byteorder=byteorder,
            compression=compression,
        )
        got = corners(decode(io.BytesIO(file.getvalue()), 32))
        assert np.abs(got - corners(expected)).max() <= 3, layout


@pytest.mark.parametrize("bits", [1, 2, 4, 10, 12])
def test_packed_samples_keep_their_tones(bits):
    file, top = io.BytesIO(), 2**bits - 1
    tones = np.kron([[0, top], [top, 0]], np.ones((32, 48))).astype("u1" if bits < 8 else "u2")
    tifffile.imwrite(file, tones, bitspersample=bits, photometric="minisblack")
    assert corners(decode(io.BytesIO(file.getvalue()), 32))[:, 0].tolist() == [0, 255, 255, 0]
