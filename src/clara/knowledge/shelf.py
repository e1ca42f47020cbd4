"""Finding the few facts that might answer a question. Similarity only retrieves: a mind decides."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import select, update

from clara.facts import Fact
from clara.knowledge.policies import as_fact, in_force
from clara.store.database import Store
from clara.store.tables import Policy, Property

Vectors = NDArray[np.float32]
BREADTH, REMOTE_BREADTH = 6, 16
"""How many facts the embedded mind, and a remote one, are shown for one question."""
_BATCH = 64
_SPARE = 200
"""Candidates looked at beyond those wanted, since some will have been superseded or have ended."""


class Embedder(Protocol):
    @property
    def embedder(self) -> str: ...

    def embed(self, texts: Sequence[str]) -> Vectors: ...


@dataclass
class _Index:
    version: int = 0
    ids: list[str] = field(default_factory=list)
    vectors: Vectors | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)


class Shelf:
    def __init__(self, store: Store, model: Embedder, breadth: int) -> None:
        self._store = store
        self._model = model
        self._breadth = breadth
        self._indexes: defaultdict[str, _Index] = defaultdict(_Index)
        self._vector = lru_cache(maxsize=4096)(lambda text: model.embed([text])[0])

    def nearest(
        self, property_id: str | None, text: str, today: date, besides: Sequence[Fact] = ()
    ) -> list[Fact]:
        """The likeliest of a property's policies in force and of `besides`, best first."""
        wanted = self._vector(text)
        scored = [(float(self._vector(fact.text) @ wanted), fact) for fact in besides]
        ids, vectors = self._current(property_id) if property_id else ([], None)
        if vectors is not None:
            scores = vectors @ wanted
            best = {ids[n]: float(scores[n]) for n in np.argsort(-scores)[: self._breadth + _SPARE]}
            with self._store.read() as db:
                live = set(db.scalars(select(Policy.id).where(Policy.id.in_(best), in_force(today))))
                chosen = [policy_id for policy_id in best if policy_id in live][: self._breadth]
                policies = db.scalars(select(Policy).where(Policy.id.in_(chosen)))
                scored += [(best[policy.id], as_fact(policy)) for policy in policies]
        return [fact for _, fact in sorted(scored, key=lambda pair: -pair[0])[: self._breadth]]

    def _current(self, property_id: str) -> tuple[list[str], Vectors | None]:
        index = self._indexes[property_id]
        with index.lock:
            with self._store.read() as db:
                version = db.get_one(Property, property_id).knowledge_version
            if version > index.version:
                added = self._vectors_of(property_id, index.version, version)
                if added:
                    older = [] if index.vectors is None else [index.vectors]
                    index.ids, index.vectors = [*index.ids, *added], np.vstack([*older, *added.values()])
                index.version = version
            return index.ids, index.vectors

    def _vectors_of(self, property_id: str, after: int, up_to: int) -> dict[str, Vectors]:
        """Stored vectors, made afresh for a new policy or after the model has changed."""
        columns = select(Policy.id, Policy.question, Policy.text, Policy.vector, Policy.embedder)
        added = columns.where(Policy.property_id == property_id, Policy.version.between(after + 1, up_to))
        with self._store.read() as db:
            rows = db.execute(added.where(Policy.status == "active")).all()
        model = self._model.embedder
        found = {r.id: np.frombuffer(r.vector, np.float32) for r in rows if r.vector and r.embedder == model}
        missing = [row for row in rows if row.id not in found]
        for start in range(0, len(missing), _BATCH):
            batch = missing[start : start + _BATCH]
            vectors = self._model.embed([f"{row.question} {row.text}".strip() for row in batch])
            made = {row.id: vector for row, vector in zip(batch, vectors, strict=True)}
            with self._store.write() as db:
                db.execute(
                    update(Policy),
                    [{"id": i, "vector": v.tobytes(), "embedder": model} for i, v in made.items()],
                )
            found |= made
        return found
