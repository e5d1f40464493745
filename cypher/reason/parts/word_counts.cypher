// How often `passage` has each of the question's words.
WITH *, passage.words AS text
WITH *, [word IN $words |
  CASE WHEN text CONTAINS word THEN (size(text) - size(replace(text, word, ''))) / size(word)
  ELSE 0 END
] AS counts
