"""Whatever is done to the names of files, a row stays with the picture that it describes."""

from hypothesis import given
from hypothesis import strategies as st

from searchengine.collection.tables.bindings import Binder, unbound
from searchengine.collection.tables.reading import Row

IMAGES = range(1, 5)
PICTURES = {image_id: f"picture {image_id}" for image_id in IMAGES}
# The file name of each image, and whether the table is brought into line with those names.
STEPS = st.lists(st.tuples(st.permutations("abcdef"), st.booleans()), min_size=1, max_size=5)


@given(STEPS)
def test_a_row_follows_its_picture_through_renames_with_or_without_the_table(steps):
    bindings, table = {}, None
    for names, renames_rows in steps:
        found = dict(zip(names, IMAGES, strict=False))
        table = found if renames_rows or table is None else table
        rows = {name: unbound([Row(1, name, caption=PICTURES[n])]) for name, n in table.items()}
        matches = {name: found[name] for name in table if name in found}
        bindings = Binder(bindings, rows, matches, set(matches), PICTURES).bindings()
        assert {name: bindings[name].image_id for name in table} == table
