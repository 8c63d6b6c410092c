"""Judges mentions with a trained model."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from tokenizers import Tokenizer

from burstmap.errors import BurstmapError
from burstmap.models.bert.checkpoint import Base, Checkpoint
from burstmap.models.bert.encoder import encode_all
from burstmap.models.bert.runtime import open_encoder
from burstmap.models.roles import model
from burstmap.models.roles.contexts import Span, windows
from burstmap.models.roles.exits import Exits, Judging, Verdict, Verdicts
from burstmap.models.roles.model import DEFAULT_SPEED, model_version

__all__ = ["DEFAULT_SPEED", "Classifier", "Verdict", "model_version"]


class Classifier:
    def __init__(
        self, folder: Path | None = None, speed: float = DEFAULT_SPEED, threads: int | None = None
    ) -> None:
        """`speed` is the uncertainty, 0 to 1, under which a mention exits early. At 0 none does."""
        if not 0 <= speed <= 1:
            raise BurstmapError(f"The speed must be between 0 and 1, not {speed}.")
        folder = folder or model.SHIPPED
        settings = model.read_settings(folder)
        base = Base(settings.base, settings.revision)
        checkpoint = Checkpoint(base, model_version(folder), folder / model.WEIGHTS)
        self._style = settings.window
        self._exits = Exits(folder / model.WEIGHTS, settings.temperatures, speed)
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / model.TOKENIZER))
        except Exception as error:  # tokenizers raises nothing narrower
            raise BurstmapError(f"{folder / model.TOKENIZER} is damaged.") from error
        self._encoder = open_encoder(checkpoint, threads)

    def classify(
        self, texts: Sequence[tuple[str, Sequence[Span]]], languages: Sequence[str | None] | None = None
    ) -> list[list[Verdict]]:
        """A verdict for each span of characters in each text."""
        read = [list(windows(text, spans, self._tokenizer, self._style)) for text, spans in texts]
        every = (window for text_windows in read for window, _ in text_windows)
        judged: Verdicts = {}
        batch = partial(Judging, self._exits, judged)
        encode_all(self._encoder, every, lambda window: len(window.tokens), batch)
        answers = []
        for text_windows in read:
            verdicts = {
                index: judged[window][span]
                for window, members in text_windows
                for index, span in zip(members, window.spans, strict=True)
            }
            answers.append([verdicts[index] for index in range(len(verdicts))])
        return answers
