"""For Prometheus. No label holds a user's text."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        self.process = CollectorRegistry()
        """Only what says nothing of any corpus."""
        self.process.register(ProcessCollector(registry=registry))
        self.requests = Counter(
            "kgstore_requests", "Replies sent.", ["route", "status"], registry=registry
        )
        self.seconds = Histogram(
            "kgstore_request_seconds",
            "From a request to its reply.",
            ["route"],
            buckets=(0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100),
            registry=registry,
        )
        self.batches = Histogram(
            "kgstore_batch_size",
            "Requests that shared a batch.",
            buckets=(1, 2, 4, 8, 16, 32, 64),
            registry=registry,
        )
        self.queued = Gauge("kgstore_queued", "Requests that wait for a model.", registry=registry)
        self.unindexed = Gauge("kgstore_unindexed", "Uploads that wait.", registry=registry)
