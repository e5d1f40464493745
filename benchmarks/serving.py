"""What the service's benchmarks share: a running service, and text whose answers are known."""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager

import httpx

from harness import start

TOKEN = "for-the-benchmark"
PEOPLE = ("Mira Okafor", "Anton Weiss", "Ines Halloran", "Olaf Brandt", "Yuki Sato", "Rui Costa")
_SYLLABLES = ("ba", "del", "fi", "gor", "hu", "jan", "ko", "lem", "mi", "nor", "pa", "ris")


class Service(httpx.Client):
    def __init__(self, *arguments: object) -> None:
        options = {"stdout": subprocess.PIPE, "env": os.environ | {"KGSTORE_TOKEN": TOKEN}}
        self.process = start("serve", "--port", 0, *arguments, **options)
        url = self.process.stdout.readline().split()[-1]
        headers = {"Authorization": f"Bearer {TOKEN}"}
        super().__init__(base_url=url, headers=headers, timeout=600, trust_env=False)

    def await_ready(self) -> None:
        while not self.get("/health").is_success:
            time.sleep(0.2)

    def await_indexed(self) -> list[dict]:
        while True:
            found = self.get("/v1/documents").raise_for_status().json()
            if all(document["state"] in ("indexed", "failed") for document in found):
                return found
            time.sleep(0.2)

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait()


@contextmanager
def serving(*arguments: object) -> Iterator[Service]:
    service = Service(*arguments)
    try:
        service.await_ready()
        yield service
    finally:
        service.stop()


def name_of(number: int) -> str:
    """A made-up name of its own for each number."""
    return "".join(_SYLLABLES[number // 12**place % 12] for place in range(4)).title()


def manual(number: int, version: int) -> str:
    """Its pump's weight is its version."""
    name = name_of(number)
    return (
        f"# The {name} pump\n\nThe {name} pump weighs {version} kg. It moves cooling water.\n\n"
        f"## Maker\n\nThe {name} pump was designed by {PEOPLE[number % len(PEOPLE)]}.\n"
    )


def story(number: int) -> dict:
    person = PEOPLE[number % len(PEOPLE)].split()[0]
    deed = ("lost", "found", "sold", "broke", "painted")[number % 5]
    return {
        "id": f"story-{number}",
        "context": f"{person} {deed} {number + 2} plates at the market before the rain began.",
        "question": f"How would {person} feel afterwards?",
        "choices": ["happy about it", "sad and annoyed", "tired"],
    }
