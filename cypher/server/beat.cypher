// Shows that a transaction which only holds a lock has a live process behind it.
CALL tx.setMetaData({corpus: $corpus, beat: timestamp()})
