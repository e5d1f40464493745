// Those of these passages and sentences that no document, nor the draft of one, holds.
RETURN COLLECT {
         UNWIND $passages AS key
         MATCH (passage:Passage {kg_key: key}) WHERE NOT EXISTS { (passage)<-[:HAS_PASSAGE]-() }
         RETURN key
       } AS passages,
       COLLECT {
         UNWIND $sentences AS key
         MATCH (sentence:Sentence {kg_key: key})
         WHERE EXISTS { (sentence)-[:MENTIONS|REFERS_TO]->() }
           AND NOT EXISTS { (sentence)<-[:CONTAINS]-() }
         RETURN key
       } AS sentences
