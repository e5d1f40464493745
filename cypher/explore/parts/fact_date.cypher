// The `date` that `sentence` states, or else that of its section or document: `date_from` says which.
// A day with no year is the nearest such day.
WITH *, coalesce(passage.date, holds.date, document.date) AS written
WITH *, coalesce(sentence.date, toString(toInteger(left(written, 4)) + CASE WHEN size(written) < 7 THEN 0
  ELSE (toInteger(substring(written, 5, 2)) - toInteger(left(sentence.day, 2))) / 7
END) + '-' + sentence.day) AS stated
WITH *, stated IS NOT NULL AND NOT coalesce(written STARTS WITH stated, false) AS is_stated
WITH *, CASE WHEN is_stated THEN stated ELSE written END AS date, CASE
  WHEN is_stated OR stated = written THEN 'sentence'
  WHEN passage.date IS NULL AND holds.date IS NOT NULL THEN 'section'
  WHEN written IS NOT NULL THEN 'document'
END AS date_from
