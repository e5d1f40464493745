// Some of the `rows`, each with a `sentence` and its `passage`.
UNWIND rows[$page.offset..coalesce($page.end, size(rows))] AS row
WITH row, size(rows) AS total, row.sentence AS sentence, row.passage AS passage
