"""Words as people write them: folding, inflection, captions, dates and kinds of word."""
