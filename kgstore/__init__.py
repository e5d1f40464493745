"""kgstore answers questions from graphs in Neo4j, and shows why.

The names here are the public API. Modules below this package are not.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kgstore.analysis.explanation import Explanation
    from kgstore.api import KGStore
    from kgstore.core.errors import InputError, KgstoreError, SetupError, StoreError
    from kgstore.corpus.tuples import extract
    from kgstore.evaluation.accuracy import Evaluation
    from kgstore.evaluation.extractors import evaluate_extractor
    from kgstore.evaluation.open_questions import OpenEvaluation
    from kgstore.questions.open_reader import OpenQuestionFile
    from kgstore.questions.reader import QuestionFile
    from kgstore.store.connections import Connections
    from kgstore.values.asking import OpenQuestion
    from kgstore.values.options import BuildOptions, Reasoning
    from kgstore.values.question import Question
    from kgstore.values.replies import Citation, Hit, Reply, Search
    from kgstore.values.results import BuildReport, Choice, Path, Result, Step

__all__ = [
    "BuildOptions",
    "BuildReport",
    "Choice",
    "Citation",
    "Connections",
    "Evaluation",
    "Explanation",
    "Hit",
    "InputError",
    "KGStore",
    "KgstoreError",
    "OpenEvaluation",
    "OpenQuestion",
    "OpenQuestionFile",
    "Path",
    "Question",
    "QuestionFile",
    "Reasoning",
    "Reply",
    "Result",
    "Search",
    "SetupError",
    "Step",
    "StoreError",
    "evaluate_extractor",
    "extract",
]

# Imported at first use: the command must be ready for a Ctrl-C before the slow imports begin.
_NAMES = {
    "kgstore.analysis.explanation": ("Explanation",),
    "kgstore.api": ("KGStore",),
    "kgstore.values.asking": ("OpenQuestion",),
    "kgstore.store.connections": ("Connections",),
    "kgstore.core.errors": ("InputError", "KgstoreError", "SetupError", "StoreError"),
    "kgstore.values.options": ("BuildOptions", "Reasoning"),
    "kgstore.values.question": ("Question",),
    "kgstore.values.replies": ("Citation", "Hit", "Reply", "Search"),
    "kgstore.values.results": ("BuildReport", "Choice", "Path", "Result", "Step"),
    "kgstore.corpus.tuples": ("extract",),
    "kgstore.evaluation.accuracy": ("Evaluation",),
    "kgstore.evaluation.extractors": ("evaluate_extractor",),
    "kgstore.evaluation.open_questions": ("OpenEvaluation",),
    "kgstore.questions.open_reader": ("OpenQuestionFile",),
    "kgstore.questions.reader": ("QuestionFile",),
}

if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name):
        for module, names in _NAMES.items():
            if name in names:
                return getattr(import_module(module), name)
        raise AttributeError(f"module 'kgstore' has no attribute {name!r}")

    def __dir__():
        return sorted({*globals(), *__all__})
