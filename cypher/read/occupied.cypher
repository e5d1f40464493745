// Whether the database holds anything at all besides kgstore's format mark.
RETURN EXISTS { MATCH (node) WHERE NOT (node:Store AND coalesce(node.kg_key, '') = 'kgstore') } AS occupied
