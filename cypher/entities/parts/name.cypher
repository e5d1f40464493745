[name.form, name.mentions, name.proper, name.votes, name.roles, name.sure, name.firm, name.shorts,
 name.defines, COUNT { (name)-[:MEANS]->() } > 0]
