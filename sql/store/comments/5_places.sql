COMMENT ON TABLE places IS 'Where a word is in a photo, and how large: what sky:top and boat:large go by. Join it to matches, since it also has words too unlikely to match.';
COMMENT ON COLUMN places.image_id IS 'The photo.';
COMMENT ON COLUMN places.word_id IS 'The word.';
COMMENT ON COLUMN places.area IS 'The area of the word''s regions, in percent of the photo.';
COMMENT ON COLUMN places.x IS 'Their centre, in percent of the width from the left.';
COMMENT ON COLUMN places.y IS 'Their centre, in percent of the height from the top.';
