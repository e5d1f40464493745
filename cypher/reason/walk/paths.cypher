// Paths of up to two steps. $beta has a weight for each level, so its length is their depth.
// include reason/parts/shortlist
// include reason/parts/direct_passages
// include reason/parts/first_passages
// include reason/parts/step
// include reason/parts/step
// include reason/parts/path_shares
