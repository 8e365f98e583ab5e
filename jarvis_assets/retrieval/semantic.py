"""Nearness in meaning, with each file's vectors kept by content and model."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy

from jarvis_assets.core.ids import content_id
from jarvis_assets.retrieval.index import FileIndex
from resources.errors import ResourceError

FORMAT_VERSION = 1


class Embedder(Protocol):
    @property
    def name(self) -> str: ...

    def embed(self, texts: Sequence[str]) -> list[list[float]]: ...


@dataclass(frozen=True)
class Nearness:
    embedder: Embedder
    cache: Path

    def __call__(self, question: str, files: Sequence[FileIndex]) -> list[float]:
        """The cosine between the question and each passage of the files."""
        asked = self._unit_vectors([question])[0]
        known = [self._vectors(file) for file in files if file.entries]
        if any(vectors.shape[1] != len(asked) for vectors in known):
            raise ResourceError(f"Embeddings: the model's vectors changed length; delete *.npy in {self.cache}")
        return [cosine for vectors in known for cosine in (vectors @ asked).tolist()]

    def _vectors(self, file: FileIndex) -> numpy.ndarray:
        texts = [entry.text for entry in file.entries]
        stored = self.cache / f"{file.digest}.vectors{FORMAT_VERSION}-{content_id(self.embedder.name, *texts)}.npy"
        try:
            return numpy.load(stored)
        except (FileNotFoundError, ValueError, EOFError):
            vectors = self._unit_vectors(texts)
        self.cache.mkdir(parents=True, exist_ok=True)
        numpy.save(stored, vectors)
        return vectors

    def _unit_vectors(self, texts: Sequence[str]) -> numpy.ndarray:
        vectors = numpy.array(self.embedder.embed(texts), dtype=numpy.float32)
        return vectors / numpy.maximum(numpy.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
