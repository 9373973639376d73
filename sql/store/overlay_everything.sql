-- When the vocabulary has changed, any verdict may be about another word than before.

INSERT INTO internal.changed_pictures SELECT DISTINCT picture_key FROM internal.picture_corrections;
