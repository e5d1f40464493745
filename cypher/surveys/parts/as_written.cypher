// include surveys/parts/sentences
// A mention dates from when it was written.
WITH sentence, passage, document, position, coalesce(written, date) AS date
// include explore/parts/filters
// "2025" may or may not be in March 2025.
WITH * WHERE NOT $strict OR (coalesce(date >= $filters.since, true) AND coalesce(date + '~' <= $filters.until + '~', true))
