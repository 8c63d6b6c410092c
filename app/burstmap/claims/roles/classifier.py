"""Gives each mention its role, with a trained model."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from tokenizers import Tokenizer

from burstmap.claims.bert.checkpoint import Base, Checkpoint, is_english
from burstmap.claims.bert.encoder import encode_all
from burstmap.claims.bert.runtime import base_tokenizer, open_encoder
from burstmap.claims.roles import model
from burstmap.claims.roles.contexts import Span, contexts
from burstmap.claims.roles.exits import ExitBatch, Exits, Prediction, Predictions
from burstmap.claims.roles.model import DEFAULT_SPEED, model_version
from burstmap.errors import BurstmapError

__all__ = ["DEFAULT_SPEED", "Classifier", "Opened", "Prediction", "model_version"]

Marked = tuple[str, Sequence[Span]]


class Classifier:
    def __init__(
        self, folder: Path | None = None, speed: float = DEFAULT_SPEED, threads: int | None = None
    ) -> None:
        """`speed` is the uncertainty, 0 to 1, under which a mention exits early. At 0 none does."""
        if not 0 <= speed <= 1:
            raise BurstmapError(f"The speed must be between 0 and 1, not {speed}.")
        self._speed, self._threads = speed, threads
        self._own = Opened(folder, speed, threads) if folder else None
        self._shipped: dict[Path, Opened] = {}

    def classify(
        self, texts: Sequence[Marked], languages: Sequence[str | None] | None = None
    ) -> list[list[Prediction]]:
        """A prediction for each span of characters in each text.

        Its language chooses between the shipped models, and none means English. A user's model takes all.
        """
        if self._own:
            return self._own.classify(texts)
        if languages is None:
            languages = [None] * len(texts)
        rows = defaultdict(list)
        for row, ((_, spans), language) in enumerate(zip(texts, languages, strict=True)):
            if spans:
                rows[model.SHIPPED if is_english(language) else model.SHIPPED_MULTILINGUAL].append(row)
        answers: dict[int, list[Prediction]] = {}
        for folder, chosen in rows.items():
            if folder not in self._shipped:
                self._shipped[folder] = Opened(folder, self._speed, self._threads)
            answers.update(
                zip(chosen, self._shipped[folder].classify([texts[row] for row in chosen]), strict=True)
            )
        return [answers.get(row, []) for row in range(len(texts))]


class Opened:
    """One model, ready to run."""

    def __init__(self, folder: Path, speed: float, threads: int | None) -> None:
        settings = model.read_settings(folder)
        base = Base(str(folder) if settings.base == model.OWN_BASE else settings.base, settings.revision)
        depth = settings.frozen + len(settings.temperatures) if settings.frozen else None
        checkpoint = Checkpoint(base, model_version(folder), folder / model.WEIGHTS, depth)
        self._style = settings.window
        self.exits = Exits(folder / model.WEIGHTS, settings, speed)
        self.tokenizer = base_tokenizer(base) if settings.frozen else _tokenizer(folder / model.TOKENIZER)
        self.encoder = open_encoder(checkpoint, threads)

    def classify(self, texts: Sequence[Marked]) -> list[list[Prediction]]:
        read = [list(contexts(text, spans, self.tokenizer, self._style)) for text, spans in texts]
        predicted: Predictions = {}
        every = (context for text_contexts in read for context, _ in text_contexts)
        encode_all(
            self.encoder,
            every,
            lambda context: len(context.tokens),
            partial(ExitBatch, self.exits, predicted),
        )
        answers = []
        for text_contexts in read:
            predictions = {
                index: predicted[context][span]
                for context, members in text_contexts
                for index, span in zip(members, context.spans, strict=True)
            }
            answers.append([predictions[index] for index in range(len(predictions))])
        return answers


def _tokenizer(path: Path) -> Tokenizer:
    try:
        return Tokenizer.from_file(str(path))
    except Exception as error:  # tokenizers raises nothing narrower
        raise BurstmapError(f"{path} is damaged.") from error
