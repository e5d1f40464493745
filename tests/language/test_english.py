import lemminflect

from kgstore.language import english


def test_the_dictionary_is_read_as_lemminflect_reads_it():
    for word in [*list(english.dictionary())[::7], "Geese", "could", "ours", "velm", ""]:
        assert english.lemmas(word) == lemminflect.getAllLemmas(word.lower())
