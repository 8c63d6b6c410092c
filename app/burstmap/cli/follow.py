"""`follow`."""

from typing import Annotated

import typer

from burstmap.cli import stream_options as s
from burstmap.cli.options import Jobs, MethodName, StreamName
from burstmap.database.vocabulary import Method

app = typer.Typer()


@app.command()
def follow(
    feed: Annotated[
        str, typer.Argument(help="jetstream for Bluesky, a Jetstream server's URL, or - for standard input.")
    ],
    keywords: Annotated[
        list[str] | None,
        typer.Option(
            "--keyword", metavar="WORD", help="A word, a phrase or a start like flood*. Repeatable."
        ),
    ] = None,
    languages: Annotated[
        list[str] | None,
        typer.Option("--language", metavar="CODE", help="Leave out posts that declare another. Repeatable."),
    ] = None,
    every: Annotated[
        float, typer.Option(min=0.1, max=86_400, metavar="SECONDS", help="The pause between detections.")
    ] = 10,
    from_now: Annotated[
        bool, typer.Option("--from-now", help="Do not catch up from where Jetstream was left.")
    ] = False,
    stream: StreamName = "default",
    method: MethodName = Method.STORIES,
    jobs: Jobs = None,
    columns: s.Columns = None,
    dates: s.Dates = None,
    input_zone: s.InputZone = None,
    encoding: s.Encoding = None,
    source: s.Source = None,
    window: s.Window = None,
    zone: s.Zone = None,
    history: s.History = None,
    keep: s.Keep = None,
    stopwords: s.Stopwords = None,
    focus: s.Focus = None,
    terms: s.Terms = None,
    level: s.PlaceLevel = None,
    speed: s.Speed = None,
    model: s.Model = None,
) -> None:
    """Store posts as they arrive, and detect events as the windows fill. Ctrl-C stops it."""
    from burstmap.detection.detectors import MethodChanges
    from burstmap.live import follower
    from burstmap.live.feed import StandardInput
    from burstmap.live.jetstream_client import PUBLIC_URL, Jetstream
    from burstmap.live.keywords import Selection

    reading = s.read_options(columns, dates, input_zone, encoding, source)
    url = PUBLIC_URL if feed.lower() == "jetstream" else feed
    job = follower.Job(
        StandardInput(reading) if feed == "-" else Jetstream(url, reading),
        Selection(keywords or (), languages or ()),
        stream,
        s.stream_changes(window, zone, history, keep, stopwords, focus),
        method,
        MethodChanges(terms, level, speed, model),
        detect_seconds=every,
        from_now=from_now,
        processes=jobs,
    )
    follower.follow(job)
