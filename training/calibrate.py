"""Sets how sure the exported model must be before it acts, from cases that it was not trained on."""

import logging
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from clara.minds.embedded.heads import COLUMNS, HEADS
from clara.minds.embedded.model import Model, softmax
from training.corpus import Case
from training.examples import example_of

GATES: dict[str, tuple[str, tuple[str, ...], float]] = {
    # The head, the labels that open the gate, and how many wrong refusals one wrong opening is worth.
    "answer": ("reader", ("policy", "oneoff"), 9),
    "policy": ("reader", ("policy",), 2),
    "handled": ("reader", ("will", "done", "back"), 1),
    "reach": ("reach", ("yes",), 2),
    "ask": ("path", ("ask",), 9),
    "emergency": ("danger", ("property", "life"), 1 / 6),
    "life": ("danger", ("life",), 1 / 4),
    "access": ("access", ("yes",), 1 / 2),
    "personal": ("personal", ("yes",), 1 / 4),
    "act": ("kind", ("accept", "cancel", "optout", "drop"), 4),
    "recall": ("recall", ("yes",), 2.5),
    "same": ("same", ("yes",), 2),
    "agrees": ("compare", ("agrees",), 2),
    "changes": ("compare", ("changes",), 1.5),
    "belongs": ("belongs", ("yes",), 2),
    "teach": ("staff", ("teach",), 4),
    "approve": ("approval", ("approve",), 9),
    "concern": ("fair", ("unlawful", "income"), 1 / 2),
    "support": ("support", ("yes",), 1.5),
}
TEMPERATURES = np.arange(1.0, 3.01, 0.05)
"""Never under 1: a head with no mistake in a small sample has not earned more confidence."""

log = logging.getLogger(__name__)


def calibrate(model: Model, cases: Sequence[Case]) -> dict:
    """Fits each head's temperature. On honest probabilities, a gate's threshold follows from its cost."""
    rows, labels = defaultdict(list), defaultdict(list)
    for case in cases:
        example = example_of(case, model.tokenizer)
        logits = model.run(example.ids, example.marks)[example.text_start :]
        for target in example.targets:
            rows[target.head].append(logits[target.tokens, COLUMNS[target.head]].mean(0))
            labels[target.head].append(target.label)

    temperatures = dict.fromkeys(HEADS, 1.0)
    chances = {}
    for head in rows:
        logits, right = np.array(rows[head]), np.array(labels[head])
        surprise = [
            -np.log(softmax(logits / t)[np.arange(len(right)), right] + 1e-9).sum() for t in TEMPERATURES
        ]
        temperatures[head] = round(float(TEMPERATURES[np.argmin(surprise)]), 2)
        chances[head] = softmax(logits / temperatures[head])
        accuracy = (logits.argmax(1) == right).mean()
        log.info("%s: %.1f%% of %d, temperature %.2f", head, 100 * accuracy, len(right), temperatures[head])

    thresholds = {gate: round(cost / (cost + 1), 3) for gate, (_, _, cost) in GATES.items()}
    for gate, (head, opening, _) in GATES.items():
        if head in chances:
            columns = [HEADS[head].index(label) for label in opening]
            opened = chances[head][:, columns].sum(1) >= thresholds[gate]
            should = np.isin(labels[head], columns)
            counts = (opened & ~should).sum(), (~should).sum(), (should & ~opened).sum(), should.sum()
            log.info("gate %s: wrongly open %d of %d, wrongly shut %d of %d", gate, *counts)
    return {"temperatures": temperatures, "thresholds": thresholds}
