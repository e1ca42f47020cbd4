"""Fine-tunes the network on every judgment at once."""

import logging
import time
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from random import Random

import torch
from torch import Tensor

from clara.minds.embedded.heads import COLUMNS, WIDTH
from clara.minds.embedded.tokens import PAD, UNKNOWN, Tokenizer
from training.augment import Augmenter
from training.corpus import Case
from training.examples import Example, example_of
from training.network import LAYERS, Network

BATCH_TOKENS, USUAL_BATCH = 768, 32
RATE, HEAD_RATE = 2.4e-4, 2.5e-3
RATE_KEPT_A_LAYER_DOWN = 0.91
RATE_KEPT_GOING_ON = 0.5
NEW_ONE_IN = 8
"""Going on, a few new cases are repeated until they are this much of a round, so a short run learns them."""
WARM_UP = 0.05
LEAST_SHARE = {
    "reader": 0.4,
    "customer": 0.5,
    "staff": 0.8,
    "approval": 0.8,
    "fair": 0.6,
    "claim": 0.4,
    "recall": 0.5,
    "support": 0.5,
}
"""How often a case that the network already gets right comes round again. Hard ones come more often."""
FIRST_SHARE = {"recall": 0.5, "support": 0.6}
"""The largest jobs are spread over several rounds."""
OTHER_JOBS_LEAST_SHARE, MOST_SHARE, MADE_UP_SHARE = 0.15, 1.5, 0.7
HIDDEN_SHARE = 0.03
"""Of a staff reply's tokens, so that the reader goes by the whole sentence and not by one familiar word."""

log = logging.getLogger(__name__)
_OTHER_HEADS = {
    head: torch.full([WIDTH], -1e4).index_fill(0, torch.arange(c.start, c.stop), 0)
    for head, c in COLUMNS.items()
}


Batch = list[tuple[Case, Example]]


def _batches(examples: Batch, random: Random) -> list[Batch]:
    """Examples of one length go together, so that next to nothing is padding."""
    batches: list[Batch] = [[]]
    for case, example in sorted(examples, key=lambda pair: (len(pair[1].ids), random.random())):
        if (len(batches[-1]) + 1) * len(example.ids) > BATCH_TOKENS and batches[-1]:
            batches.append([])
        batches[-1].append((case, example))
    random.shuffle(batches)
    return batches


def _seen(case: Case, tokenizer: Tokenizer, random: Random) -> Example:
    example = example_of(case, tokenizer)
    for at in range(example.text_start, len(example.ids) - 1) if case.job == "reader" else ():
        if random.random() < HIDDEN_SHARE:
            example.ids[at] = UNKNOWN
    return example


def _rounds(cases: Sequence[Case], tokenizer: Tokenizer, losses: dict[Case, float]) -> Iterator[Batch]:
    """Every case once, and after that each by how badly it went last time."""
    random = Random(0)
    augmenter = Augmenter(cases, random)
    judged = [case for case in cases if case.job != "remark"]
    if new := [case for case in judged if losses.get(case)]:
        judged += new * (len(judged) // NEW_ONE_IN // len(new))
    while True:
        taken = [(case, case) for case in augmenter.made_up() if random.random() < MADE_UP_SHARE]
        for case in judged:
            least = LEAST_SHARE.get(case.job, OTHER_JOBS_LEAST_SHARE)
            share = min(least + losses[case], MOST_SHARE) if case in losses else FIRST_SHARE.get(case.job, 1)
            taken += [(case, augmenter.varied(case)) for _ in range(int(share + random.random()))]
        yield from _batches([(case, _seen(varied, tokenizer, random)) for case, varied in taken], random)


def _losses(network: Network, words: Tensor, batch: list[Example]) -> Tensor:
    length = max(len(example.ids) for example in batch)
    ids = torch.tensor([example.ids + [PAD] * (length - len(example.ids)) for example in batch])
    marks = torch.tensor([example.marks + [0] * (length - len(example.ids)) for example in batch])
    # Without bfloat16 in the processor, its emulation is slower than float32.
    with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
        logits = network(words[ids], marks, ids == PAD).flatten(0, 1)
    targets = [(row * length + e.text_start, target) for row, e in enumerate(batch) for target in e.targets]
    pooled = torch.nn.functional.embedding_bag(
        torch.tensor([start + at for start, target in targets for at in target.tokens]),
        logits,
        torch.tensor([0] + [len(target.tokens) for _, target in targets[:-1]]).cumsum(0),
    )
    losses = torch.nn.functional.cross_entropy(
        pooled + torch.stack([_OTHER_HEADS[target.head] for _, target in targets]),
        torch.tensor([COLUMNS[target.head].start + target.label for _, target in targets]),
        reduction="none",
    )
    rows = torch.tensor([start // length for start, _ in targets])
    weights = torch.tensor([target.weight for _, target in targets])
    return torch.zeros(len(batch)).index_add(0, rows, losses * weights)


def fit(
    network: Network,
    words: Tensor,
    tokenizer: Tokenizer,
    cases: Sequence[Case],
    passes: float,
    known_files: Collection[str] = (),
) -> None:
    """Trains on as many tokens as `passes` plain passes over the cases would take.

    With `known_files`, which the network has already learned, it goes gently and favours the other cases.
    """
    tokens = sum(len(example_of(case, tokenizer).ids) for case in cases if case.job != "remark")
    steps = round(passes * tokens / BATCH_TOKENS)
    log.info("%d tokens in the corpus, %d steps", tokens, steps)
    groups = [
        {"params": list(layer.parameters()), "lr": RATE * RATE_KEPT_A_LAYER_DOWN ** (LAYERS - 1 - number)}
        for number, layer in enumerate(network.layers)
    ]
    fresh = [network.marks.weight, network.token_heads.weight, *network.whole_heads.parameters()]
    groups += [{"params": list(network.pool.parameters()), "lr": RATE}, {"params": fresh, "lr": HEAD_RATE}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-6, weight_decay=0.01, fused=True)
    peak = RATE_KEPT_GOING_ON * min(passes, 1) if known_files else 1
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: peak * min((step + 1) / (WARM_UP * steps), (1 - step / steps) / 0.7, 1)
    )
    started, recent = time.monotonic(), []
    last_losses = {case: float(case.file not in known_files) for case in cases if known_files}
    for step, batch in enumerate(islice(_rounds(cases, tokenizer, last_losses), steps), 1):
        losses = _losses(network, words, [example for _, example in batch])
        last_losses.update(zip((case for case, _ in batch), losses.tolist(), strict=True))
        loss = losses.sum() / USUAL_BATCH
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 10.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        recent.append(loss.item())
        if step % 100 == 0 or step == steps:
            minutes = (time.monotonic() - started) / 60
            log.info("step %d of %d, loss %.3f, %.1f min", step, steps, sum(recent) / len(recent), minutes)
            recent.clear()
