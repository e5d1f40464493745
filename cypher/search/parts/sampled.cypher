// Keys are hashes, so those below a bound are a fair sample.
MATCH (passage:Passage) USING INDEX SEEK passage:Passage(kg_key)
WHERE passage.kg_key < $below AND $label IN labels(passage)
MATCH (passage)<-[holds:HAS_PASSAGE]-(document:Document)
// include reason/parts/filters
// include search/parts/listed
