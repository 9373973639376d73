import gc
import weakref

from searchengine.search import facets, hints


def test_a_replaced_snapshot_closes_without_the_garbage_collector(own_archive):
    gc.disable()
    try:
        searcher = own_archive.searcher
        searcher.restricted_to("rights:cleared").search("kendal", 10, sort="name")
        facets.facets(searcher, "bear"), hints.examples(searcher), own_archive.similar(1)
        old = weakref.ref(searcher.snapshot)
        own_archive.corrections.confirm(1, "lantern")
        own_archive.index(workers=1)
        assert own_archive.snapshot is not old()
        assert searcher.search("kendal", 10).total == 4
        del searcher
        assert old() is None
    finally:
        gc.enable()
