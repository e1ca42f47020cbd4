"""DeBERTa-v3 with Clara's heads, arranged so that short texts train quickly on a CPU."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from clara.minds.embedded.heads import COLUMNS, HEADS, WIDTH
from clara.minds.embedded.tokens import MARKS

SIZE, INNER, ATTENTION_HEADS, LAYERS = 384, 1536, 6, 12
EPSILON = 1e-7
FROZEN = 2
"""The lowest layers keep their pretrained weights, which saves an eighth of the training time."""
DROPOUT = 0.1
TAPS = (3, 7, LAYERS - 1)
"""The layers that the heads read. The base's last layers kept little but what entailment needs."""
REACH = 63
"""Tokens further apart than this all look equally far."""
_SCALE = (3 * SIZE / ATTENTION_HEADS) ** -0.5

# Where a head asks what the base model was trained to answer, it starts from that answer.
_CONTRADICTS, _ENTAILS, _NEUTRAL = range(3)
_INHERITED = {
    "support": [[_CONTRADICTS, _NEUTRAL], [_ENTAILS]],
    "compare": [[_NEUTRAL], [_ENTAILS], [_CONTRADICTS]],
}


def _by_head(x: Tensor) -> Tensor:
    return x.reshape(x.shape[0], -1, ATTENTION_HEADS, SIZE // ATTENTION_HEADS).permute(2, 0, 1, 3)


def _by_distance(x: Tensor, distances: Tensor) -> Tensor:
    """Scores each token against each distance, then shifts row i so that column j holds distance j - i."""
    heads, batch, length, size = x.shape
    scores = x.reshape(heads, -1, size) @ distances.transpose(1, 2)
    flat = scores.reshape(heads, batch, -1)[:, :, length - 1 : length - 1 + length * (2 * length - 1)]
    return flat.reshape(heads, batch, length, -1)[..., :length]


class Dropout(nn.Module):
    """Takes each mask from one long draw, since drawing afresh costs a tenth of a step."""

    kept = (torch.rand(2**22, generator=torch.Generator().manual_seed(0)) >= DROPOUT) / (1 - DROPOUT)

    def forward(self, x: Tensor) -> Tensor:
        if not self.training:
            return x
        start = int(torch.randint(len(self.kept) - x.numel(), ()))
        return x * self.kept[start : start + x.numel()].view_as(x).to(x.dtype)


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.query, self.key, self.value, self.mix = (nn.Linear(SIZE, SIZE) for _ in range(4))
        self.widen, self.narrow = nn.Linear(SIZE, INNER), nn.Linear(INNER, SIZE)
        self.mixed, self.done = nn.LayerNorm(SIZE, EPSILON), nn.LayerNorm(SIZE, EPSILON)
        self.drop = Dropout()
        self.register_buffer("distance_keys", None)
        self.register_buffer("distance_queries", None)

    def forward(self, x: Tensor, padding: Tensor | None, distances: Tensor, ahead: Tensor, behind: Tensor):
        if self.distance_keys is None:
            keys, queries = self.key(distances[behind]), self.query(distances[ahead])
        else:
            keys, queries = self.distance_keys[behind].float(), self.distance_queries[ahead].float()
        query, key, value = (_by_head(part(x)).contiguous() for part in (self.query, self.key, self.value))
        scores = query @ key.transpose(2, 3)
        scores = scores + _by_distance(query, _by_head(keys[None])[:, 0])
        scores = (scores + _by_distance(key, _by_head(queries[None])[:, 0]).transpose(2, 3)) * _SCALE
        if padding is not None:
            scores = scores + padding.to(scores.dtype)
        attended = (scores.softmax(-1) @ value).permute(1, 2, 0, 3).flatten(2)
        x = self.mixed(x + self.drop(self.mix(attended)))
        return self.done(x + self.drop(self.narrow(F.gelu(self.widen(x)))))


class Network(nn.Module):
    """From word vectors and marks to every head's logits at every token."""

    def __init__(self) -> None:
        super().__init__()
        self.marks = nn.Embedding(MARKS, SIZE)
        self.entry = nn.LayerNorm(SIZE, EPSILON)
        self.register_buffer("distances", torch.zeros(2 * REACH + 1, SIZE))
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.pool = nn.Linear(SIZE, SIZE)
        self.whole_heads = nn.Linear(SIZE, WIDTH)
        self.token_heads = nn.Linear(SIZE * len(TAPS), WIDTH, bias=False)
        self.entry.requires_grad_(False)
        self.layers[:FROZEN].requires_grad_(False).eval()

    def forward(self, words: Tensor, marks: Tensor, padded: Tensor | None = None) -> Tensor:
        x = self.entry(words)
        if torch.is_autocast_enabled("cpu"):
            x = x.bfloat16()
        padding = None if padded is None else padded[None, :, None, :] * -1e4
        offsets = (torch.arange(2 * x.shape[1]) - (x.shape[1] - 1)).clamp(-REACH, REACH)
        ahead, behind = REACH + offsets, REACH - offsets
        tapped = []
        for number, layer in enumerate(self.layers):
            if number == FROZEN:
                x = x + self.marks(marks).to(x.dtype)
            x = layer(x, padding, self.distances, ahead, behind)
            if number in TAPS:
                tapped.append(x)
        whole = self.whole_heads(F.gelu(self.pool(x[:, :1])))
        return (self.token_heads(torch.cat(tapped, -1)) + whole).float()

    @torch.no_grad()
    def settle(self) -> None:
        """Works out the distance tables once, for export."""
        for layer in self.layers:
            layer.distance_keys = layer.key(self.distances).half()
            layer.distance_queries = layer.query(self.distances).half()

    @torch.no_grad()
    def start_from(self, base: dict[str, Tensor]) -> None:
        def take(module: nn.Module, name: str) -> None:
            module.load_state_dict({part: base[f"{name}.{part}"] for part in ("weight", "bias")})

        take(self.entry, "deberta.embeddings.LayerNorm")
        take(self.pool, "pooler.dense")
        norm = nn.LayerNorm(SIZE, EPSILON)
        take(norm, "deberta.encoder.LayerNorm")
        table = norm(base["deberta.encoder.rel_embeddings.weight"])
        self.distances.copy_(table[len(table) // 2 - REACH : len(table) // 2 + REACH + 1])
        for number, layer in enumerate(self.layers):
            for module, name in [
                (layer.query, "attention.self.query_proj"),
                (layer.key, "attention.self.key_proj"),
                (layer.value, "attention.self.value_proj"),
                (layer.mix, "attention.output.dense"),
                (layer.mixed, "attention.output.LayerNorm"),
                (layer.widen, "intermediate.dense"),
                (layer.narrow, "output.dense"),
                (layer.done, "output.LayerNorm"),
            ]:
                take(module, f"deberta.encoder.layer.{number}.{name}")
        for fresh in (self.marks.weight, self.token_heads.weight, *self.whole_heads.parameters()):
            fresh.zero_()
        for head, sources in _INHERITED.items():
            assert len(sources) == len(HEADS[head])
            rows = [base["classifier.weight"][source].mean(0) for source in sources]
            self.whole_heads.weight[COLUMNS[head]] = torch.stack(rows) / 2
