// include search/parts/sampled
RETURN listed
