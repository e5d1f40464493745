// The askings of one request that was not to be stored; or of all such that were made long ago.
MATCH (asking:Asking) WHERE asking.person STARTS WITH $prefix AND timestamp() - asking.at >= $age
RETURN asking.kg_key AS asking, asking.subject AS subject, asking.corpus AS corpus
