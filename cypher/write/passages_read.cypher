// A date is a sentence's key, the date that it states, and a day that it states with no year.
CALL () {
  UNWIND $dates AS row
  MATCH (sentence:Sentence {kg_key: row[0]})
  SET sentence.date = row[1], sentence.day = row[2]
}
UNWIND $keys AS key
MATCH (passage:Passage {kg_key: key})
SET passage.extracted_by = $entities
