"""Which questions to a person would teach the model most."""

from searchengine.arrays import Array


def question_values(probabilities: Array) -> Array:
    """For one word, what asking about each photo is worth: most where the answer is least sure."""
    values: Array = probabilities * (1 - probabilities)
    return values
