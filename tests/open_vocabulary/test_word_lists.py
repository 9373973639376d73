import pytest
from hypothesis import given
from hypothesis import strategies as st

from searchengine import SearchEngineError
from searchengine.collection.tables.word_lists import everyday_words, read_word_list
from searchengine.text.kinds import WordUse, classify

INSULTING = """ape monkey gorilla chimpanzee baboon orangutan lemur gibbon primate black white asian
african indian tribe church mosque synagogue temple nun monk priest hijab turban veil wheelchair
crutch blind dwarf fat thin obese skinny pig hippo whale cow rat donkey clown trash man woman"""


def test_the_built_in_list_is_about_a_thousand_things_that_insult_nobody():
    words = everyday_words()
    assert 900 < len(words) < 1100
    assert not {part for word in words for part in word.split()} & set(INSULTING.split())
    kinds = classify([WordUse(word) for word in words])
    assert [word for word, kind in zip(words, kinds, strict=True) if kind != ("thing", False)] == []


@pytest.mark.parametrize(
    "content",
    [
        "café\nred barn\n".encode(),
        "\ufeffcafé\r\n\r\n red  barn \r\nCafé".encode(),
        "café\nred barn".encode("utf-16"),
        '# Mine\n"café", red barn;'.encode(),
        "count,Word\n12,café\n3,red barn".encode(),
        "[Places]\n\tcafé\n\t\t{bistro}\n\tred barn".encode(),
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(tmp_path, content):
    (tmp_path / "words").write_bytes(content)
    assert read_word_list(tmp_path / "words") == ["café", "red barn"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"# nothing\n", "no words"),
        (b"PK\x03\x04\x00\x00word/document.xml", "not plain text"),
        (b"barn " * 30, "line of its own"),
        ("\n".join(f"w{n}" for n in range(10_001)).encode(), "10,000 words"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_list_that_is_none_is_refused(tmp_path, content, cause):
    (tmp_path / "words").write_bytes(content)
    with pytest.raises(SearchEngineError, match=cause):
        read_word_list(tmp_path / "words")


@given(
    st.lists(st.sampled_from(everyday_words()), min_size=1, unique=True), st.sampled_from(",;\n")
)
def test_words_come_back_in_order(tmp_path_factory, words, separator):
    path = tmp_path_factory.mktemp("list") / "words.txt"
    path.write_text(separator.join(words))
    assert read_word_list(path) == words
