// How often the passage's `text` has each of the question's words.
WITH *, [word IN $words |
  CASE WHEN text CONTAINS word THEN (size(text) - size(replace(text, word, ''))) / size(word)
  ELSE 0 END
] AS counts
