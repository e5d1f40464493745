// For each prefix of each block, the forms of the proper names that are filed under it.
RETURN COLLECT {
         UNWIND $prefixes.head AS text
         RETURN COLLECT { MATCH (n:Name) WHERE n.head STARTS WITH text AND n.proper RETURN n.form }
       } AS head,
       COLLECT {
         UNWIND $prefixes.tail AS text
         RETURN COLLECT { MATCH (n:Name) WHERE n.tail STARTS WITH text AND n.proper RETURN n.form }
       } AS tail,
       COLLECT {
         UNWIND $prefixes.initials AS text
         RETURN COLLECT { MATCH (n:Name {initials: text}) WHERE n.proper RETURN n.form }
       } AS initials,
       COLLECT {
         UNWIND $prefixes.letters AS text
         RETURN COLLECT { MATCH (n:Name {letters: text}) WHERE n.proper RETURN n.form }
       } AS letters
