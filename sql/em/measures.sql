-- After an E step: the log-likelihood of the keywords, in nats, and the entropy that is left of
-- a word once its blob is known, in bits.
SELECT
    (SELECT sum(ln(likelihood)) FROM likelihoods) AS log_likelihood,
    -sum(count * log2(probability)) / sum(count) AS conditional_entropy
FROM translation
WHERE probability > 0;
