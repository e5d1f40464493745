"""The paper's Figure 3: accuracy by the weights of the two levels, from stored graphs alone.

python experiments/beta_sweep.py socialIQa_v1.4_dev.jsonl beta.png

It reads the graphs that `kgstore build` stored with default options. Only the ratio of the two
weights can change an answer, so each point is one run of the reasoning query with β₀ + β₁ = 1.
"""

import sys
from dataclasses import replace
from statistics import fmean

from matplotlib.figure import Figure

from kgstore import KGStore, QuestionFile, Reasoning
from kgstore.evaluation.accuracy import credit

SHARES = [step / 10 for step in range(11)]
LINES = {
    "Default weights": Reasoning(),
    "The paper's weights, no judge": Reasoning(preset="paper", gamma_j=0),
}

questions = list(QuestionFile(sys.argv[1]))
figure = Figure(figsize=(6, 3.4), layout="constrained")
axes = figure.subplots()
with KGStore() as store:
    for label, reasoning in LINES.items():
        runs = (store.answer_all(questions, replace(reasoning, beta=(1 - s, s))) for s in SHARES)
        accuracies = [100 * fmean(map(credit, results)) for results in runs]
        (line,) = axes.plot(SHARES, accuracies, marker="o", label=label)
        axes.axhline(accuracies[0], color=line.get_color(), linestyle=":")
        print(label, *(f"{accuracy:.1f}" for accuracy in accuracies))
axes.set(xlabel="The graph's share, β₁ / (β₀ + β₁). Dotted: no graph", ylabel="Accuracy, %")
axes.legend()
figure.savefig(sys.argv[2], dpi=110)
