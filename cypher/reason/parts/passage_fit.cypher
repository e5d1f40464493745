// How near `passage` is in meaning, and each word's BM25 as a share of the best passage's.
// One that is in no corpus now, or that the filters leave out, has no row.
MATCH (passage)<-[holds:HAS_PASSAGE]-(document:Document) WHERE passage.length IS NOT NULL
// include reason/parts/allowed
// include reason/parts/word_counts
WITH *, 2 * vector.similarity.cosine(passage.vector, $vector) - 1 AS cosine,
     1.2 * (0.25 + 0.75 * passage.length / usual_length) AS damping
WITH *, [n IN range(0, size(counts) - 1) | idf[n] * counts[n] / (counts[n] + damping) / best] AS bm25
WITH *, reduce(total = 0.0, part IN bm25 | total + part) AS words
