"""English words: a dictionary, and the words and stems that are searched for."""
