DROP INDEX kgstore_search_{{index}} IF EXISTS
