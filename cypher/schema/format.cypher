// The stored format version; no row in a database that kgstore has not set up.
MATCH (store:Store {kg_key: 'kgstore'})
RETURN store.format AS format
