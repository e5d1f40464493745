// The filters, on `passage`, its `document`, and the edge that `holds` it. A date is as exact as
// it was stated, and "~" sorts after any more exact one.
WITH *, coalesce(passage.date, holds.date, document.date) AS date
WHERE ($source IS NULL OR document.source =~ $source)
  AND ($since IS NULL OR date + '~' >= $since) AND ($until IS NULL OR date <= $until + '~')
  AND all(pair IN $where WHERE toString(coalesce(passage[pair[0]], document[pair[0]])) =~ pair[1])
