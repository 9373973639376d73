-- The schemas of a restricted snapshot. `visible` says what the views in the others let through.

CREATE SCHEMA internal;
CREATE SCHEMA catalog_views;
CREATE SCHEMA lexicon_views;
CREATE SCHEMA visible;

CREATE TABLE visible.settings (guesses BOOLEAN);
CREATE TABLE visible.words (word_id INTEGER, photos BIGINT, proposals BIGINT);
