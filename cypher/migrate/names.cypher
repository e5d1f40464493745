UNWIND $rows AS row
MATCH (document:Document {kg_key: row.key})
SET document += row {.source, .uploaded, .renamed}
