// include history/parts/own
RETURN DISTINCT asking.kg_key AS asking, subject, corpus
