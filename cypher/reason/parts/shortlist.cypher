// $shortlist has the passages that are nearest in words and meaning, the best first.
WITH $statistics.usual_length AS usual_length, $statistics.best AS best, $statistics.idf AS idf
