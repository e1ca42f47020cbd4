"""The pretrained model, with its vocabulary folded to lower case and cut to fit the package."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor

from clara.minds.embedded.tokens import UNKNOWN, Tokenizer, fold

BASE = "cross-encoder/nli-deberta-v3-xsmall"
VOCABULARY = 32_000
_SPECIAL = 4


def load_base(texts: Sequence[str]) -> tuple[dict[str, Tensor], list[tuple[str, float]], Tensor]:
    """The base's weights, a vocabulary that covers `texts`, and its word vectors."""
    weights = load_file(hf_hub_download(BASE, "model.safetensors"))
    source = json.loads(Path(hf_hub_download(BASE, "tokenizer.json")).read_text(encoding="utf-8"))
    pieces = source["model"]["vocab"]
    vectors = weights["deberta.embeddings.word_embeddings.weight"]

    # Each lower-case piece takes the vector of its commonest spelling: "saturday" that of "Saturday".
    folded: dict[str, tuple[float, int]] = {}
    for row, (piece, score) in enumerate(pieces):
        if score < 0:
            folded[piece.lower()] = max(folded.get(piece.lower(), (score, row)), (score, row))
    special = [(piece, 0.0, row) for row, (piece, _) in enumerate(pieces[:_SPECIAL])]
    ranked = sorted(((piece, *best) for piece, best in folded.items()), key=lambda entry: -entry[1])

    whole = Tokenizer([(piece, score) for piece, score, _ in special + ranked])
    used, unknown = set(), Counter()
    for text in texts:
        tokens = whole(text)
        used.update(tokens.ids)
        for token, (start, end) in zip(tokens.ids, tokens.offsets, strict=True):
            unknown.update(fold(text[start:end]) if token == UNKNOWN else "")
    symbols = [symbol for symbol, count in unknown.items() if count > 1 and symbol not in folded]

    def needed(rank: int) -> bool:
        piece = ranked[rank][0]
        return rank + _SPECIAL in used or (len(piece) == 1 and piece.isascii())

    order = sorted(range(len(ranked)), key=lambda rank: not needed(rank))
    kept = special + [ranked[rank] for rank in sorted(order[: VOCABULARY - _SPECIAL - len(symbols)])]
    table = vectors[[row for _, _, row in kept]]
    invented = vectors[UNKNOWN] + torch.randn(len(symbols), table.shape[1]) * table.std()
    vocabulary = [(piece, round(score, 2)) for piece, score, _ in kept] + [(s, -15.0) for s in symbols]
    return weights, vocabulary, torch.cat([table, invented])
