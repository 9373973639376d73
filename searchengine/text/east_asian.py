"""The kinds of Chinese, Japanese and Korean keywords."""

import re

from searchengine.text import proper_names as names
from searchengine.text.common_words import script
from searchengine.text.guesses import MAYBE_PERSON, PERSON, PLACE, THING, UNKNOWN, Guess
from searchengine.text.inflection import fold

SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL")


def guess(text: str) -> Guess:
    """With neither capitals nor dictionaries to go by: a name is a surname and a little more."""
    name = fold(text).replace(" ", "")
    if len(name) == 1:
        return THING
    if names.is_region(name) or (len(name) > 2 and name[-1] in "市県县省区町村島岛"):
        return PLACE
    if re.search("[・·＝]|(?:さん|ちゃん|くん|先生|氏)$", name):
        return PERSON
    chinese = names.surnames("zh_CN") | names.surnames("zh_TW")
    family = chinese | names.surnames("ja_JP") | names.surnames("ko_KR")
    for at in (1, 2, 3):
        if name[:at] in family and len(name) > 2 and (at > 1 or names.is_given_name(name[at:])):
            return PERSON
    if names.is_given_name(name) or name in family:
        return MAYBE_PERSON
    if script(name) == "HANGUL":
        return THING if len(name) != 3 else MAYBE_PERSON if name[0] in family else UNKNOWN
    if script(name) != "CJK":
        return THING
    if name[0] in chinese:
        return MAYBE_PERSON
    in_given_names = "".join(names.given_names("ja_JP"))
    return UNKNOWN if len(name) > 2 or name[0] in in_given_names or name[1] in "子郎美太" else THING
