"""The papers' ways of improving a lexicon. Each changes what one fit learns from."""
