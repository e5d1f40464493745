// Those of these editions that are in a corpus now. An edition begins with its document's key.
UNWIND $editions AS edition
MATCH (document:Document {kg_key: split(edition, '.')[0]})
WHERE document.edition = edition
RETURN edition, document.source AS source
