// Opens every write. Writers take turns, so what one has checked still holds when it commits.
// The caller checks the format, which cannot change while it holds this lock.
MATCH (store:Store {kg_key: 'kgstore'})
SET store.locked = true
REMOVE store.locked
RETURN store.format AS format
