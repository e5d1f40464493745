"""kgstore answers multiple-choice questions from graphs in Neo4j, and shows why.

The names here are the public API. Modules below this package are not.
"""

from kgstore.analysis.explanation import Explanation
from kgstore.api import KGStore
from kgstore.errors import InputError, KgstoreError, SetupError, StoreError
from kgstore.evaluation.accuracy import Evaluation
from kgstore.options import BuildOptions, Reasoning
from kgstore.questions.question import Question
from kgstore.questions.reader import QuestionFile
from kgstore.results import BuildReport, Choice, Path, Result, Step
from kgstore.science.openie.run import evaluate_extractor, extract

__all__ = [
    "BuildOptions",
    "BuildReport",
    "Choice",
    "Evaluation",
    "Explanation",
    "InputError",
    "KGStore",
    "KgstoreError",
    "Path",
    "Question",
    "QuestionFile",
    "Reasoning",
    "Result",
    "SetupError",
    "Step",
    "StoreError",
    "evaluate_extractor",
    "extract",
]
