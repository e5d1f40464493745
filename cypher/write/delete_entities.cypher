// One that "we" still leads to goes when that is settled.
UNWIND $keys AS key
MATCH (entity:Entity {kg_key: key}) WHERE NOT EXISTS { (entity)<-[:REFERS_TO]-() }
DETACH DELETE entity
