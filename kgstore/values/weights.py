"""The default parameters of each method's query. experiments/fit_weights.py fits them."""

from typing import NamedTuple


class Scoring(NamedTuple):
    """The weight of a scorer in models/scorers.py, and the names that its scores are stored by."""

    name: str
    weight: float
    """Its default, for the methods that have no fitted one below. The paper's preset gives it 0."""
    stored_as: tuple[str, str] | None = None
    """The properties for its score with evidence and with none. By default NAME and NAME_alone."""
    parameter: str | None = None
    """Its weight's name in the queries. By default gamma_NAME."""

    @property
    def identifiers(self) -> dict[str, str]:
        stored, alone = self.stored_as or (self.name, f"{self.name}_alone")
        weight = self.parameter or f"gamma_{self.name}"
        return {"name": self.name, "property": stored, "alone": alone, "weight": weight}


SCORERS = [
    Scoring("judge", 0.0, ("entailment", "plausibility"), "gamma_j"),
]


class Weights(NamedTuple):
    """`Reasoning` explains those that a user can set. The defaults are the papers'."""

    gamma_g: float = 1.0
    gamma_a: float = 1.0
    gamma_j: float = 0.0
    beta: tuple[float, ...] = (1.0,)
    pmi: float = 1.0
    focus: float = 1.0
    critic: float = 0.65
    """The critic's lowest score for an inference that is shown or followed."""
    length: float = 0.0
    """The power of a choice's token count that multiplies its mean log-probability."""
    blank: float = 1.0
    """The part of gamma_g and gamma_j that KG² and the judge get with no supports."""
    gamma_t: float = 0.0
    """The weight of what the text plainly says. Set on users' kind of documents, and not fitted."""
    plain: float = 5.0
    """The judge's score above which the evidence counts as stating a choice."""
    absent: float = 0.5
    """What a choice with no support loses, before that weight."""
    gamma_r: float = 0.0
    """The weight of the probability that the readings give a choice. It is not fitted."""
    sharpness: float = 1.0
    """Probabilities are the softmax of the scores times this."""
    certainty: float = 0.3
    threshold: float = 2.0
    """A choice's log-odds of being right, for "all of the above" and its like, are `certainty`
    times how far the judge's score is above this."""


DEFAULTS = {
    "commonsense": {
        **dict.fromkeys(
            ("mean", "marginal", "max"),
            Weights(gamma_j=0.75, beta=(1, 0.12), pmi=0.42, length=0.4, sharpness=0.38),
        ),
        "direct": Weights(gamma_j=0.74, pmi=0.4, length=0.41, sharpness=0.4),
    },
    "emotions": {
        method: Weights(gamma_g=0, gamma_j=0.2, beta=(1, 0.25), pmi=1)
        for method in ("mean", "marginal", "max", "direct")
    },
    "science": {
        "combined": Weights(
            gamma_g=7.7,
            gamma_j=0.38,
            pmi=0.57,
            length=0.49,
            blank=0.55,
            gamma_t=3,
            gamma_r=15,
            sharpness=0.49,
        ),
        "kg2": Weights(sharpness=37),
        "ir": Weights(sharpness=0.28),
        "no-supports": Weights(sharpness=43),
        "direct": Weights(gamma_g=7.1, gamma_j=0.34, pmi=0.47, length=0.38, sharpness=0.67),
    },
}
"""By kind and method, the default method first."""
PAPER_WEIGHTS = {"commonsense": Weights(), "emotions": Weights(gamma_g=0), "science": Weights()}
PAPER_SHARPNESS = {
    ("commonsense", method): sharpness
    for method, sharpness in {"mean": 0.37, "marginal": 0.36, "max": 0.36, "direct": 0.52}.items()
}
"""Where it is not the default's: the paper's method infers from the whole context."""
PAPER_METHODS = {"commonsense": "mean", "emotions": "mean", "science": "kg2"}
