// The $filters, on `passage`, its `document` and a `date`. That is as exact as it was stated, and
// "~" sorts after any more exact one.
WITH * WHERE ($filters.source IS NULL OR document.source =~ $filters.source)
  AND ($filters.since IS NULL OR date + '~' >= $filters.since)
  AND ($filters.until IS NULL OR date <= $filters.until + '~')
  AND all(pair IN $filters.where WHERE toString(coalesce(passage[pair[0]], document[pair[0]])) =~ pair[1])
