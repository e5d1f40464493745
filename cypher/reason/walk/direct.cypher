// include reason/parts/shortlist
// include reason/parts/direct_passages
RETURN direct, [] AS starts, [] AS walked, [] AS paths, [] AS names
