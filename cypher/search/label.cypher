UNWIND $keys AS key
MATCH (passage:Passage {kg_key: key})
SET passage:$($label)
