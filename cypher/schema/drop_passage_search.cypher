DROP INDEX kgstore_words_{{index}} IF EXISTS;
DROP INDEX kgstore_vectors_{{index}} IF EXISTS
