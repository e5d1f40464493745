// Of the passages that were `found`, those that pass the filters.
CALL (found) {
  UNWIND found AS passage
  MATCH (passage)<-[holds:HAS_PASSAGE]-(document:Document)
  // include reason/parts/filters
  // include search/parts/listed
  RETURN collect([listed, passage.words, 2 * vector.similarity.cosine(passage.vector, $vector) - 1])
         AS candidates
}
RETURN size(found) AS found, candidates
