MERGE (store:Store {kg_key: 'kgstore'})
ON CREATE SET store.format = $format
