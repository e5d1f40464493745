"""The public names. `__init__.py` reads this list, as type checkers do."""

from .analysis.explanation import Explanation as Explanation
from .api import KGStore as KGStore
from .core.errors import InputError as InputError
from .core.errors import KgstoreError as KgstoreError
from .core.errors import SetupError as SetupError
from .core.errors import StoreError as StoreError
from .corpus.tuples import extract as extract
from .evaluation.accuracy import Evaluation as Evaluation
from .evaluation.carb import evaluate_extractor as evaluate_extractor
from .evaluation.open_questions import OpenEvaluation as OpenEvaluation
from .questions.open_reader import OpenQuestionFile as OpenQuestionFile
from .questions.reader import QuestionFile as QuestionFile
from .store.connections import Connections as Connections
from .values.asking import OpenQuestion as OpenQuestion
from .values.options import BuildOptions as BuildOptions
from .values.options import Reasoning as Reasoning
from .values.question import Question as Question
from .values.replies import Citation as Citation
from .values.replies import Hit as Hit
from .values.replies import Reply as Reply
from .values.replies import Search as Search
from .values.results import BuildReport as BuildReport
from .values.results import Choice as Choice
from .values.results import Path as Path
from .values.results import Result as Result
from .values.results import Step as Step
