"""`follow`."""

from typing import Annotated, Any

import typer

from burstmap.cli import stream_options as s
from burstmap.cli import terminal
from burstmap.cli.filters import filtered
from burstmap.cli.options import Jobs
from burstmap.outputs.filters import Filters

app = typer.Typer()


@app.command()
@filtered(without=("top", "since", "until"))
def follow(
    feed: Annotated[
        str, typer.Argument(help="jetstream for Bluesky, a Jetstream server's URL, or - for standard input.")
    ],
    filters: Filters,
    keywords: Annotated[
        list[str] | None,
        typer.Option(
            "--keyword", metavar="WORD", help="A word, a phrase or a start like flood*. Repeatable."
        ),
    ] = None,
    declared: Annotated[
        list[str] | None,
        typer.Option("--language", metavar="CODE", help="Leave out posts that declare another. Repeatable."),
    ] = None,
    every: Annotated[
        float, typer.Option(min=0.1, max=86_400, metavar="SECONDS", help="How often to detect.")
    ] = 10,
    from_now: Annotated[
        bool, typer.Option("--from-now", help="Do not catch up from where Jetstream was left.")
    ] = False,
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
    languages: s.Languages = None,
    terms: s.Terms = None,
    level: s.PlaceLevel = None,
    speed: s.Speed = None,
    model: s.Model = None,
    voices: s.Voices = None,
    prefer_language: s.PreferLanguage = None,
) -> None:
    """Store posts as they arrive, detect events, and print each new story that passes the filters."""
    from burstmap.api.settings import Settings, method_changes
    from burstmap.live import follower
    from burstmap.live.feed import StandardInput
    from burstmap.live.jetstream_client import PUBLIC_URL, Jetstream
    from burstmap.live.keywords import Selection

    reading = s.read_options(columns, dates, input_zone, encoding, source)
    url = PUBLIC_URL if feed.lower() == "jetstream" else feed
    job = follower.Job(
        StandardInput(reading) if feed == "-" else Jetstream(url, reading),
        Selection(keywords or (), declared or ()),
        filters,
        s.stream_changes(window, zone, history, keep, stopwords, focus, languages),
        method_changes(
            Settings(
                terms=terms,
                level=level,
                speed=speed,
                model=model,
                voices=voices,
                prefer_language=prefer_language,
            )
        ),
        on_story=_print_story,
        detect_seconds=every,
        from_now=from_now,
        processes=jobs,
    )
    follower.follow(job)


def _print_story(story: dict[str, Any]) -> None:
    from burstmap.outputs.wording import toll

    figures = toll(story["killed"], story["injured"])
    cells = [
        f"{story['first_seen']:%Y-%m-%d %H:%M}",
        terminal.styled(f"story {story['story_id']}", terminal.DIM),
        terminal.styled(terminal.one_line(story["place"] or "-"), terminal.CYAN),
        story["type"],
        figures and f"(reported: {figures})",
        terminal.isolated(terminal.one_line(story["synopsis"] or "")),
    ]
    terminal.write_lines(["  ".join(filter(None, cells))])
