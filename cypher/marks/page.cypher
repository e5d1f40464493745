// Some of a corpus's marks, the newest first: of one $person, or of all.
MATCH (mark:Mark {corpus: $corpus})
WHERE mark.kg_key IS NOT NULL AND mark.person = coalesce($person, mark.person)
WITH mark ORDER BY mark.at DESC, mark.kg_key
WITH collect(mark) AS marks
RETURN size(marks) AS total, [mark IN marks[$start..$end] | properties(mark)] AS page
