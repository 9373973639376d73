-- Public tables, as in `searchengine sql`, the console and index.duckdb: people's corrections.

CREATE VIEW rejections AS SELECT image_id, word_id FROM internal.verdicts WHERE NOT present;

CREATE VIEW done AS FROM internal.done;

CREATE VIEW region_labels AS FROM internal.region_labels;
