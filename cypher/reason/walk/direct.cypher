// include reason/parts/shortlist
// include reason/parts/direct_passages
RETURN idf, direct, statistics, [] AS starts, [] AS walked, [] AS paths, [] AS names
