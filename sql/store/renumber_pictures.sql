-- Copies the first so many pictures of an analysis to another name, with no gaps in their ids.

CREATE OR REPLACE TEMP TABLE renumbered AS
SELECT *, row_number() OVER (ORDER BY picture_id) - 1 AS new_id
FROM pictures
WHERE analysis = {old}
QUALIFY new_id < {count};

INSERT INTO picture_regions
SELECT regions.* REPLACE ({new} AS analysis, new_id AS picture_id)
FROM picture_regions AS regions
JOIN renumbered USING (analysis, picture_id)
ORDER BY new_id, region;

INSERT INTO pictures SELECT {new}, new_id, picture_key, orientation FROM renumbered ORDER BY new_id;

DROP TABLE renumbered;
