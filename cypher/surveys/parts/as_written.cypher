// include surveys/parts/sentences
// A mention dates from when it was written.
WITH sentence, passage, document, position, coalesce(written, date) AS date
// include explore/parts/filters
