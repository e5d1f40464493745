// What each open transaction is doing. `progress` differs whenever it has done anything.
SHOW TRANSACTIONS YIELD transactionId, status, metaData, currentQueryId, pageHits
RETURN transactionId AS id, status, metaData.kgstore AS owner, metaData.corpus AS corpus,
       [transactionId, currentQueryId, pageHits, metaData.beat] AS progress
