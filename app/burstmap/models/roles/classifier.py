"""Judges mentions with a trained model."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from tokenizers import Tokenizer

from burstmap.errors import BurstmapError
from burstmap.models.bert.checkpoint import MINILM, Base, Checkpoint, is_english
from burstmap.models.bert.encoder import encode_all
from burstmap.models.bert.runtime import base_tokenizer, open_encoder
from burstmap.models.roles import model
from burstmap.models.roles.contexts import Span, Window, windows
from burstmap.models.roles.exits import Exits, Judging, Verdict, Verdicts
from burstmap.models.roles.model import DEFAULT_SPEED, WindowStyle, model_version
from burstmap.models.roles.skimming import skim

__all__ = ["DEFAULT_SPEED", "Classifier", "Verdict", "model_version", "skimmed"]

Marked = tuple[str, Sequence[Span]]


class Classifier:
    def __init__(
        self, folder: Path | None = None, speed: float = DEFAULT_SPEED, threads: int | None = None
    ) -> None:
        """`speed` is the uncertainty, 0 to 1, under which a mention exits early. At 0 none does."""
        if not 0 <= speed <= 1:
            raise BurstmapError(f"The speed must be between 0 and 1, not {speed}.")
        self._speed, self._threads = speed, threads
        self._own = _Judge(folder, speed, threads) if folder else None
        self._shipped: dict[Path, _Judge] = {}

    def classify(
        self, texts: Sequence[Marked], languages: Sequence[str | None] | None = None
    ) -> list[list[Verdict]]:
        """A verdict for each span of characters in each text.

        Its language chooses between the shipped models, and none means English. A user's model judges all.
        """
        if self._own:
            return self._own.classify(texts)
        if languages is None:
            languages = [None] * len(texts)
        rows = defaultdict(list)
        for row, ((_, spans), language) in enumerate(zip(texts, languages, strict=True)):
            if spans:
                rows[model.SHIPPED if is_english(language) else model.SHIPPED_MULTILINGUAL].append(row)
        answers: dict[int, list[Verdict]] = {}
        for folder, chosen in rows.items():
            if folder not in self._shipped:
                self._shipped[folder] = _Judge(folder, self._speed, self._threads)
            answers.update(
                zip(chosen, self._shipped[folder].classify([texts[row] for row in chosen]), strict=True)
            )
        return [answers.get(row, []) for row in range(len(texts))]


class _Judge:
    """One model, opened."""

    def __init__(self, folder: Path, speed: float, threads: int | None) -> None:
        settings = model.read_settings(folder)
        base = Base(settings.base, settings.revision)
        depth = settings.frozen + len(settings.temperatures) if settings.frozen else None
        checkpoint = Checkpoint(base, model_version(folder), folder / model.WEIGHTS, depth)
        self._style = settings.window
        self._exits = Exits(folder / model.WEIGHTS, settings, speed)
        self._tokenizer = base_tokenizer(base) if settings.frozen else _tokenizer(folder / model.TOKENIZER)
        self._encoder = open_encoder(checkpoint, threads)

    def classify(self, texts: Sequence[Marked]) -> list[list[Verdict]]:
        return _answers(texts, self._tokenizer, self._style, self._judge)

    def _judge(self, every: Iterable[Window]) -> Verdicts:
        judged: Verdicts = {}
        batch = partial(Judging, self._exits, judged)
        encode_all(self._encoder, every, lambda window: len(window.tokens), batch)
        return judged


def skimmed(texts: Sequence[Marked]) -> list[list[Verdict]]:
    """Rougher verdicts on English texts, at a small part of the cost."""
    return _answers(texts, base_tokenizer(MINILM), WindowStyle.SENTENCE, skim) if texts else []


def _answers(
    texts: Sequence[Marked],
    tokenizer: Tokenizer,
    style: WindowStyle,
    judge: Callable[[Iterable[Window]], Verdicts],
) -> list[list[Verdict]]:
    read = [list(windows(text, spans, tokenizer, style)) for text, spans in texts]
    judged = judge(window for text_windows in read for window, _ in text_windows)
    answers = []
    for text_windows in read:
        verdicts = {
            index: judged[window][span]
            for window, members in text_windows
            for index, span in zip(members, window.spans, strict=True)
        }
        answers.append([verdicts[index] for index in range(len(verdicts))])
    return answers


def _tokenizer(path: Path) -> Tokenizer:
    try:
        return Tokenizer.from_file(str(path))
    except Exception as error:  # tokenizers raises nothing narrower
        raise BurstmapError(f"{path} is damaged.") from error
