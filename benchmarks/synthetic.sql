-- The working database.
CREATE TABLE scratch.variants AS
SELECT
    word_id AS real_id,
    direction::INTEGER AS direction,
    (word_id + getvariable('stride') * direction)::INTEGER AS word_id,
    key || if(direction = 0, '', term) AS key,
    word || if(direction = 0, '', term) AS word,
    kind
FROM real_words, range(getvariable('directions')) AS directions (direction)
JOIN terms ON number = direction;

INSERT INTO words BY NAME SELECT word_id, key, word, kind FROM variants;
INSERT INTO folders (path, holds_tokens) VALUES ('/synthetic', false);
INSERT INTO pictures SELECT getvariable('analysis'), n, md5(n::VARCHAR), 1 FROM made;

INSERT INTO files (
    image_id, folder_id, relative, stamp, mounted, location, path,
    picture_key, orientation, width, height
)
SELECT
    n + 1, 1, encode(name), '', false, encode('/synthetic/' || name), '/synthetic/' || name,
    md5(n::VARCHAR), 1, 3000 + n % 4 * 1000, 4000
FROM (SELECT n, printf('%d/%04d/DSC%07d.jpg', 1900 + n // 10000, n // 100, n) AS name FROM made);

INSERT INTO statements (image_id, source, key, word, kind)
SELECT n + 1, 'table', key, word, kind
FROM made
JOIN real_keywords USING (original)
JOIN variants ON real_id = real_keywords.word_id AND variants.direction = made.direction
WHERE n % 5 = 0;

SET VARIABLE spelled = (SELECT list(term ORDER BY number) FROM terms WHERE number >= getvariable('terms'));
CREATE MACRO scratch.field(name, value, role) AS {'name': name, 'value': value, 'role': role, 'private': false};
CREATE MACRO scratch.any_of(count, n, seed) AS getvariable('spelled')[(1 + hash(n, seed) % count)::BIGINT];
CREATE MACRO scratch.by_zipf(n, seed) AS
    getvariable('spelled')[floor(getvariable('title_words') ^ (hash(n, seed) % 99991 / 99991))::BIGINT];

INSERT INTO notes (image_id, table_id, taken_at, date_text, date_from, date_to, fields)
SELECT n + 1, 1, day, day, day, day, [
    scratch.field('identifier', printf('RPA_%d_%04d', 1900 + n // 10000, n % 10000), 'identifier'),
    scratch.field('title', concat_ws(' ', scratch.by_zipf(n, 1), scratch.by_zipf(n, 2), 'near', scratch.by_zipf(n, 3)), NULL),
    scratch.field('date', day::VARCHAR, 'date'),
    scratch.field('creator', 'Studio ' || scratch.any_of(getvariable('creators'), n, 4), NULL),
    scratch.field('rights', getvariable('rights')[(1 + hash(n, 5) % len(getvariable('rights')))::BIGINT], NULL),
    scratch.field('credit_line', 'Gift of ' || scratch.any_of(500, n // 100, 6), NULL),
    scratch.field('collection', scratch.any_of(30, n // 1000, 7), NULL),
    scratch.field('place', scratch.any_of(5000, n // 10, 8), NULL),
    scratch.field('medium', ['negative', 'print', 'slide'][1 + n // 100 % 3], NULL),
    scratch.field('rating', (hash(n, 9) % 6)::VARCHAR, NULL)
]
FROM (SELECT n, DATE '1900-01-01' + (hash(n // 20) % 40000)::INTEGER AS day FROM made);

-- The thesaurus's terms as keywords.
INSERT INTO statements (image_id, source, key, word, kind)
SELECT n + 1, 'table', term, term, 'thing'
FROM made
JOIN terms ON number = getvariable('first_leaf') + hash(n) % (getvariable('terms') - getvariable('first_leaf'))
WHERE n % 5 = 0;

-- The model's tables.
INSERT INTO lexicon.model_words
SELECT model_words.* REPLACE (variants.word_id AS word_id, variants.word_id AS model_word_id)
FROM lexicon.model_words
JOIN variants ON real_id = model_words.word_id
WHERE direction > 0;

INSERT INTO segment.predictions
SELECT real_predictions.* REPLACE (
    n AS picture_id,
    word_id + getvariable('stride') * direction AS word_id,
    probability * (1 - hash(n, word_id) % 1000 / 20000) AS probability
)
FROM made
JOIN real_predictions ON picture_id = original
ORDER BY word_id + getvariable('stride') * direction, n;

INSERT INTO segment.regions
SELECT real_regions.* REPLACE (n AS picture_id, word_id + getvariable('stride') * direction AS word_id)
FROM made
JOIN real_regions ON picture_id = original;

INSERT INTO segment.region_blobs
SELECT strongest.* REPLACE (n AS picture_id)
FROM made
JOIN (
    SELECT DISTINCT ON (picture_id, region) * FROM real_region_blobs ORDER BY weight DESC
) AS strongest ON picture_id = original
ORDER BY blob_id, n;
