// The filters, on `passage`, its `document`, and the edge that `holds` it.
WITH *, coalesce(passage.date, holds.date, document.date) AS date
// include explore/parts/filters
