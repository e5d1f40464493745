"""Requests to Elasticsearch, and its errors in kgstore's words."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import elasticsearch
from elasticsearch import helpers

from kgstore.core.errors import StoreError, brief
from kgstore.core.streams import batched
from kgstore.store.connections import Connections

Json = dict[str, Any]

RETRIES = 4
EDITIONS_AT_ONCE = 10_000
_BULK_BYTES = 5_000_000
_REASON_CHARACTERS = 500


class ForbiddenError(StoreError):
    """The login is good, but the server does not allow what was asked."""


def connect(given: Connections) -> elasticsearch.Elasticsearch:
    login: dict[str, Any] = {}
    if given.elasticsearch_api_key:
        login["api_key"] = given.elasticsearch_api_key
    elif password := given.elasticsearch_password:
        login["basic_auth"] = (given.elasticsearch_username or "elastic", password)
    if given.elasticsearch_ca_certs:
        login["ca_certs"] = given.elasticsearch_ca_certs
    try:
        return elasticsearch.Elasticsearch(
            given.elasticsearch_url,
            request_timeout=120,
            max_retries=RETRIES,
            retry_on_timeout=True,
            **login,
        )
    except ValueError as error:
        raise StoreError(f"Check ELASTICSEARCH_URL and its settings: {brief(error)}") from error


@contextmanager
def errors(connections: Connections) -> Iterator[None]:
    try:
        yield
    except elasticsearch.ApiError as error:
        stated = error.body.get("error") if isinstance(error.body, dict) else None
        raise refusal(connections, error.status_code, stated or brief(error)) from error
    except helpers.ScanError as error:
        raise refusal(connections, 500, brief(error)) from error
    except elasticsearch.TransportError as error:
        raise StoreError(
            f"Cannot reach {_server(connections)}: {brief(error)}\nStart it or check "
            "ELASTICSEARCH_URL, and run the command again. What was stored is kept."
        ) from error


def refusal(connections: Connections, status: int, error: object) -> StoreError:
    server, why = _server(connections), reason(error)
    if status == 401:
        return StoreError(
            f"{server} refused the login. Check ELASTICSEARCH_API_KEY, or "
            "ELASTICSEARCH_USERNAME and ELASTICSEARCH_PASSWORD."
        )
    if "serverless" in why.lower():
        return StoreError(
            f"{server} is Elastic Cloud Serverless, which kgstore does not support. Use a hosted "
            f"or self-managed Elasticsearch, or unset ELASTICSEARCH_URL. It reports: {why}"
        )
    if status == 403:
        return ForbiddenError(
            f"{server} took the login, but forbids this: {why}\nThe user needs all privileges on "
            "the indexes kgstore-*, and those must not be blocked."
        )
    return StoreError(f"{server} reports: {why}\nCheck its log and disk, and try again.")


def reason(error: object) -> str:
    if isinstance(error, dict):
        cause = f" ({reason(error['caused_by'])})" if "caused_by" in error else ""
        error = f"{error.get('type')}: {error.get('reason')}{cause}"
    return " ".join(str(error).split())[:_REASON_CHARACTERS]


def _server(connections: Connections) -> str:
    return "Elasticsearch at " + re.sub(r"//.*@", "//", connections.elasticsearch_url or "")


class Requests:
    """To one index. `lost` is what to say if the server does not have it."""

    def __init__(
        self, client: elasticsearch.Elasticsearch, connections: Connections, name: str, lost: str
    ) -> None:
        self.name = name
        self.client = client
        self.lost = lost
        self._connections = connections

    @contextmanager
    def errors(self) -> Iterator[None]:
        with errors(self._connections):
            try:
                yield
            except elasticsearch.NotFoundError as error:
                if error.error != "index_not_found_exception":
                    raise
                raise StoreError(self.lost) from error

    def exists(self) -> bool:
        with self.errors():
            return bool(self.client.indices.exists(index=self.name))

    def create(self, properties: Json, unstored: list[str]) -> None:
        with self.errors():
            self.client.indices.create(
                index=self.name,
                mappings={
                    "dynamic": False,
                    "_source": {"excludes": unstored},
                    "properties": properties,
                },
                # One shard, so that BM25's statistics are those of the whole corpus.
                settings={"number_of_shards": 1, "auto_expand_replicas": "0-1"},
            )

    def drop(self) -> None:
        with self.errors():
            self.client.indices.delete(index=self.name, ignore_unavailable=True)

    def refresh(self) -> None:
        with self.errors():
            self.client.indices.refresh(index=self.name, ignore_unavailable=True)

    def remove(self, editions: Iterable[str]) -> None:
        self.refresh()
        for some in batched(editions, EDITIONS_AT_ONCE):
            query = {"query": {"terms": {"document": some}}, "_source": False}
            hits = self.scan(query, ignore_unavailable=True)
            self.bulk({"_op_type": "delete", "_id": hit["_id"]} for hit in hits)
        self.refresh()

    def search(self, searches: Iterable[Json]) -> list[list[Json]]:
        """Each one's hits."""
        lines = [line for own in searches for line in ({}, {**own, "track_total_hits": False})]
        with self.errors():
            responses = self.client.msearch(index=self.name, searches=lines)["responses"]
        for response in responses:
            if response.get("status") == 404:
                raise StoreError(self.lost)
            # A partial result would be stored as if it were whole.
            if "error" in response or response["timed_out"] or response["_shards"]["failed"]:
                cause = reason(response.get("error", "a shard did not answer"))
                raise StoreError(f"A search in Elasticsearch failed: {cause}\nTry again.")
        return [response["hits"]["hits"] for response in responses]

    def scan(self, query: Json, **options: Any) -> Iterator[Json]:
        with self.errors():
            yield from helpers.scan(self.client, query, "30m", index=self.name, **options)

    def bulk(self, actions: Iterable[Json], ignore_status: tuple[int, ...] = (404,)) -> None:
        with self.errors():
            results = helpers.streaming_bulk(
                self.client,
                actions,
                index=self.name,
                chunk_size=5000,
                max_chunk_bytes=_BULK_BYTES,
                max_retries=RETRIES,
                raise_on_error=False,
                yield_ok=False,
            )
            for _, item in results:
                ((operation, result),) = item.items()
                if operation == "index" or result["status"] not in ignore_status:
                    raise refusal(self._connections, result["status"], result.get("error"))
