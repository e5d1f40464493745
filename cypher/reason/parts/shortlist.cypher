// One pass gives BM25's statistics, and the passages nearest in words and meaning. It reads the
// whole corpus; or the $candidates that its indexes gave, and a sample that stands for the rest.
CALL () {
  UNWIND CASE WHEN $candidates IS NULL THEN $corpus END AS key
  MATCH (:Corpus {kg_key: key})-[:HAS_DOCUMENT]->(document:Document)
  WHERE $filters.source IS NULL OR document.source =~ $filters.source
  MATCH (document)-[holds:HAS_PASSAGE]->(passage)
  RETURN passage, holds, document, 1.0 AS stands_for, true AS competes
  UNION ALL
  CALL () {
    UNWIND $candidates AS key
    MATCH (passage:Passage {kg_key: key}) USING INDEX SEEK passage:Passage(kg_key)
    RETURN passage, 1.0 AS stands_for, true AS competes
    UNION ALL
    // Keys are hashes, so those below a bound are a fair sample.
    MATCH (passage:Passage) USING INDEX SEEK passage:Passage(kg_key)
    WHERE passage.kg_key < $sample.below AND NOT passage.kg_key IN $candidates
    RETURN passage, 1 / $sample.share AS stands_for, false AS competes
  }
  MATCH (passage)<-[holds:HAS_PASSAGE]-(document:Document)
  WHERE $corpus IN [(document)<-[:HAS_DOCUMENT]-(own) | own.kg_key]
  RETURN passage, holds, document, stands_for, competes
}
WITH *, passage.length AS length WHERE length IS NOT NULL
// include reason/parts/allowed
// include reason/parts/word_counts
WITH *, CASE WHEN competes THEN 2 * vector.similarity.cosine(passage.vector, $vector) - 1 END AS cosine
WITH collect([passage, length, cosine, counts, $prior.named * prior.named + $prior.dated * prior.dated])
       AS scanned, collect(stands_for) AS weights,
     1e-9 + sum(stands_for) AS passages, sum(stands_for * length) AS words,
     collect([n IN range(0, size(counts) - 1) WHERE counts[n] > 0]) AS matches
// Not COLLECT {}: each of its groups would hold `matches`, and Neo4j would count that for each.
CALL (matches, weights) {
  // One more row, of no weight, has every word.
  UNWIND range(0, size(matches)) AS place
  UNWIND coalesce(matches[place], range(0, size($words) - 1)) AS n
  WITH n, sum(coalesce(weights[place], 0)) AS holders ORDER BY n
  RETURN collect(holders) AS holders
}
WITH scanned, 0.001 + words / passages AS usual_length, matches,
     [count IN holders | log(1 + (passages - count + 0.5) / (count + 0.5))] AS idf,
     [n IN range(0, size(holders) - 1) WHERE holders[n] = 0] AS absent
UNWIND range(0, size(scanned) - 1) AS place
WITH usual_length, idf, absent, scanned[place] AS row, matches[place] AS matched
WHERE row[2] IS NOT NULL
WITH *, reduce(total = 0.0, n IN matched |
  total + idf[n] * row[3][n] / (row[3][n] + 1.2 * (0.25 + 0.75 * row[1] / usual_length))
) AS bm25
WITH usual_length, idf, absent, collect([row[0], bm25, row[2], row[4]]) AS scored, 1e-9 + max(bm25) AS best
UNWIND scored AS row
// Aggregating lets go of `scored` before the sort.
WITH usual_length, idf, absent, best, row[0] AS passage,
     max($direct.words * row[1] / best + $direct.meaning * row[2] + row[3]) AS score
ORDER BY score DESC, passage.kg_key LIMIT $shortlist
WITH usual_length, idf, absent, best, collect(passage) AS shortlist
