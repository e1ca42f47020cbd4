"""Trains the vectors that shortlist facts for a question: a weighted sum of word vectors, with no encoder."""

import math
from collections import Counter
from collections.abc import Sequence
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from clara.minds.embedded.model import Model
from clara.minds.embedded.tokens import Tokenizer
from training.corpus import ANY, Case

HIDDEN, BATCH, STEPS, SHARPNESS = 384, 256, 150, 9.0
SHORTLIST = 6


def pairs_of(cases: Sequence[Case]) -> list[tuple[str, str]]:
    """Each message with a fact that answers it, or with another wording of itself."""
    pairs = []
    for case in cases:
        if case.job in ("recall", "same", "support", "belongs") and case.label == "yes":
            pairs.append((case.text.text, case.context))
            pairs += [(case.setting, case.context), (case.text.text, case.setting)] * bool(case.setting)
        elif case.job == "compare" and case.label != "apart":
            pairs.append((case.text.text, case.context))
        elif case.job == "reader" and case.label == "policy" and "lean" not in case.flags:
            pairs.append((case.context, case.text.braced))
    return list(dict.fromkeys(pair for pair in pairs if all(pair) and ANY not in pair))


def fit_retrieval(words: Tensor, tokenizer: Tokenizer, cases: Sequence[Case]) -> dict[str, Tensor]:
    random = Random(0)
    pairs = [[tokenizer(text).ids for text in pair] for pair in pairs_of(cases)]
    seen = Counter(token for pair in pairs for ids in pair for token in set(ids))
    rarity = torch.tensor([math.log(2 * len(pairs) / (seen[token] + 10)) for token in range(len(words))])
    centre = words.mean(0)
    plain = F.normalize(words - centre)
    emphasis = nn.Parameter(torch.zeros(len(words)))
    inward = nn.Parameter(torch.randn(words.shape[1], HIDDEN))
    outward = nn.Parameter(torch.zeros(HIDDEN, words.shape[1]))
    optimiser = torch.optim.Adam(
        [
            {"params": [emphasis], "lr": 1e-2},
            {"params": [inward], "lr": 3e-2},
            {"params": [outward], "lr": 3e-4},
        ]
    )
    for _ in range(STEPS):
        texts = [ids for pair in random.sample(pairs, min(BATCH, len(pairs))) for ids in pair]
        used, where = torch.tensor([token for ids in texts for token in ids]).unique(return_inverse=True)
        table = plain[used] + F.relu(plain[used] @ inward) @ outward
        table = table * (rarity[used] * emphasis[used].exp())[:, None]
        starts = torch.tensor([0] + [len(ids) for ids in texts[:-1]]).cumsum(0)
        vectors = F.normalize(F.embedding_bag(where, table, starts))
        scores = SHARPNESS * vectors[0::2] @ vectors[1::2].T
        right = torch.arange(len(scores))
        (F.cross_entropy(scores, right) + F.cross_entropy(scores.T, right)).backward()
        optimiser.step()
        optimiser.zero_grad()
    weights = {"centre": centre, "emphasis": rarity * emphasis.exp(), "inward": inward, "outward": outward}
    return {name: value.detach() for name, value in weights.items()}


def shortlisted(model: Model, cases: Sequence[Case]) -> dict[str, float]:
    """How often a message's own fact is among the nearest of all these cases' facts."""
    asked = [case for case in cases if case.job == "recall" and case.label == "yes"]
    facts = list(dict.fromkeys(case.context for case in asked))
    scores = model.embed([case.text.text for case in asked]) @ model.embed(facts).T
    own = scores[np.arange(len(asked)), [facts.index(case.context) for case in asked]]
    found = (scores > own[:, None]).sum(1) < SHORTLIST
    return {"messages": len(asked), "facts": len(facts), "found": int(found.sum())}
