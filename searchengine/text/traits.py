"""Words for what must not be guessed of the people in a photo."""

import re

from searchengine.text.inflection import singulars
from searchengine.text.wordlists import plain, word_list


def is_personal_trait(text: str) -> bool:
    """Whether any of its words is one of origin, religion, sexuality, disability or build."""
    words = re.findall(r"\w+", plain(text))
    forms = (form for word in words for form in (word, *singulars(word)))
    return not word_list("personal_traits").isdisjoint(forms)
