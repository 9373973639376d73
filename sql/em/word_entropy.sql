-- The entropy of a word, in bits. Less what measures.sql leaves of it once the blob is known,
-- this is the table's mutual information. Each M step hands out exactly one count a keyword,
-- so it stays the same from the first iteration on.
WITH shares AS (
    SELECT sum(translation.count) / (SELECT sum(count) FROM translation) AS share
    FROM translation JOIN cooccurrence USING (pair)
    GROUP BY word
)
SELECT -sum(share * log2(share)) FROM shares;
