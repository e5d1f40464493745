// include reason/parts/filters
WITH *, passage.words + coalesce(document.words, '') AS text, {
  named: coalesce($standing[document.kg_key][0], 0.0),
  stale: coalesce($standing[document.kg_key][1], 0.0),
  dated: CASE WHEN any(asked IN $stated.dates WHERE date STARTS WITH asked) THEN 1.0 ELSE 0.0 END
} AS prior
