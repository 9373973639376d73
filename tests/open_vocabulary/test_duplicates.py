def test_synonyms_are_offered_and_other_things_are_not(own, album, tmp_path):
    synonyms = {"cat": "kitty", "flower": "blossom"}
    rows = [
        f"{name},{';'.join(synonyms.get(word, word) if n % 2 else word for word in words)}\n"
        for n, (name, words) in enumerate(album.words.items())
    ]
    (tmp_path / "mixed.csv").write_text("file,keywords\n" + "".join(rows))
    own.index(keywords=tmp_path / "mixed.csv", workers=1)
    offered = {frozenset((pair.word, pair.into)) for pair in own.words.duplicates()}
    assert offered == set(map(frozenset, synonyms.items()))
