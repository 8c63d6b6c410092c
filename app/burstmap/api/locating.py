"""`burstmap locate`: the places of texts, by the finder, the model and the roll-up that detection uses."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from burstmap.database import places, streams
from burstmap.database.connection import Connection
from burstmap.database.queries import records
from burstmap.database.vocabulary import Method
from burstmap.errors import BurstmapError
from burstmap.ingest.post import Reject
from burstmap.ingest.readers import inputs, limits, values
from burstmap.ingest.readers.layouts.lines import cut_lines
from burstmap.models.roles.classifier import DEFAULT_SPEED, Classifier
from burstmap.progress import log

BATCH_CHARACTERS = 250_000  # the model groups a batch by length, so a large one is cheaper a text
BATCH_TEXTS = 5_000
LINES_EXPLAINED = 10

_PLACES = """
    SELECT
        place_id, geonameid, name, level, country_code, region_code, ST_X(geom) AS lon, ST_Y(geom) AS lat
    FROM place WHERE place_id = ANY(%s::integer[])
"""
_AGREED = "SELECT * FROM places_of_texts(%s::jsonb)"


class Text(NamedTuple):
    id: object
    text: str
    point: tuple[float, float] | None = None


class Locator:
    def __init__(
        self,
        conn: Connection,
        stream: str | None = None,
        focus: Sequence[str] | None = None,
        model: Path | None = None,
        speed: float | None = None,
    ) -> None:
        """A setting that is None is the stream's, or else the default."""
        if stream is not None:
            found = streams.named(conn, stream)
            focus = found.preparation.focus if focus is None else focus
            if detector := streams.detector(conn, found.stream_id, Method.STORIES):
                model = model or (Path(detector.model) if detector.model else None)
                speed = detector.speed if speed is None else speed
        self._conn, self._finder = conn, places.finder(conn, focus or ())
        self._classifier = Classifier(model, DEFAULT_SPEED if speed is None else speed)

    def locate(self, texts: Iterable[Text]) -> Iterator[dict[str, Any]]:
        batch: list[Text] = []
        size = 0
        for text in texts:
            batch.append(text)
            size += len(text.text)
            if size >= BATCH_CHARACTERS or len(batch) >= BATCH_TEXTS:
                yield from self._locate(batch)
                batch, size = [], 0
        yield from self._locate(batch)

    def _locate(self, texts: list[Text]) -> Iterator[dict[str, Any]]:
        found = [self._finder.find(text.text, text.point) for text in texts]
        spans = [(t.text, [(m.start, m.end) for m in ms]) for t, ms in zip(texts, found, strict=True)]
        judged = [
            [(mention, verdict) for mention, verdict in zip(*both, strict=True) if verdict.role != "none"]
            for both in zip(found, self._classifier.classify(spans), strict=True)
        ]
        questions = [
            {
                "place_ids": [mention.place_id for mention, verdict in kept if verdict.role == "main"],
                "weights": [verdict.p_main for _, verdict in kept if verdict.role == "main"],
                "point": None if kept else text.point,
            }
            for text, kept in zip(texts, judged, strict=True)
        ]
        agreed = [ids for (ids,) in self._conn.execute(_AGREED, [json.dumps(questions)])]
        wanted = {m.place_id for kept in judged for m, _ in kept}.union(*agreed)
        places = {place["place_id"]: place for place in records(self._conn, _PLACES, list(wanted))}
        for text, kept, ids in zip(texts, judged, agreed, strict=True):
            mentions = [
                {
                    "start": m.start,
                    "end": m.end,
                    "demonym": m.demonym,
                    "role": v.role,
                    "p_main": round(v.p_main, 3),
                }
                | places[m.place_id]
                for m, v in kept
            ]
            sites = [places[place_id] for place_id in ids]
            yield {"id": text.id, "place": sites[0] if sites else None, "places": sites, "mentions": mentions}


def located_lines(locator: Locator, path: Path) -> Iterator[str]:
    """A JSON line for each good line of the file. Bad lines are named, and raise an error at the end."""
    bad = 0

    def texts() -> Iterator[Text]:
        nonlocal bad
        for name, item in _read(path):
            if isinstance(item, Text):
                yield item
            elif (bad := bad + 1) <= LINES_EXPLAINED:
                log.info(
                    f"{name}, line {item.line}: {item.reason}." if item.line else f"{name}: {item.reason}."
                )

    for answer in locator.locate(texts()):
        yield json.dumps(answer, ensure_ascii=False)
    if bad:
        raise BurstmapError(f'{bad:,} line(s) could not be read. A line is like {{"id": 1, "text": "..."}}.')


def _read(path: Path) -> Iterator[tuple[str, Text | Reject]]:
    try:
        with inputs.open_path(path) as stream:
            name = "standard input" if path == inputs.STDIN else str(path)
            for file in inputs.unpack(inputs.Input(name, partial(inputs.rewound, stream))):
                for piece in cut_lines(file, None):
                    if isinstance(piece, Reject):
                        yield file.name, piece
                    else:
                        lines = enumerate(piece.data.split(b"\n"), piece.first)
                        yield from ((file.name, _text(*line)) for line in lines if line[1].strip())
    except OSError as error:
        raise BurstmapError(f"Cannot read {path}: {error.strerror}.") from error


def _text(number: int, line: bytes) -> Text | Reject:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return Reject(number, "it is not JSON in UTF-8", "")
    fields = {key.lower(): value for key, value in record.items()} if isinstance(record, dict) else {}
    text, lon, lat = fields.get("text"), fields.get("lon"), fields.get("lat")
    if not isinstance(text, str):
        return Reject(number, 'it has no "text"', "")
    if len(text) > limits.TEXT_CHARACTERS:
        return Reject(number, f"its text is longer than {limits.TEXT_CHARACTERS:,} characters", "")
    point = values.point(lon, lat)
    if point is None and (values.filled(lon) or values.filled(lat)) and (lon, lat) != (0, 0):
        return Reject(number, 'its "lon" and "lat" are no point on Earth', "")
    given = fields.get("id", number)
    if isinstance(given, dict | list | float):
        return Reject(number, 'its "id" is neither text nor a whole number', "")
    return Text(given, values.storable(text.replace("\0", " ")), point)  # one for one, to keep the offsets
