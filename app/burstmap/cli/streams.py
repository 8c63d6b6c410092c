"""Looking after what is stored: `status`, `streams`, `forget`, `prune` and `worker`."""

from typing import Annotated

import typer

from burstmap.cli.console import say
from burstmap.cli.options import Jobs, StreamName, Yes, confirm
from burstmap.database.spans import parse_instant
from burstmap.errors import BurstmapError

app = typer.Typer()
streams_app = typer.Typer()


@app.command()
def status() -> None:
    """Show where the database is, and what each stream holds."""
    from burstmap.admin import status as overview
    from burstmap.database.connection import connect

    with connect() as conn:
        typer.echo("\n".join(overview.database(conn) + overview.streams(conn)))


@streams_app.callback(invoke_without_command=True)
def streams_group(context: typer.Context) -> None:
    """List or drop streams."""
    if context.invoked_subcommand is None:
        list_streams()


@streams_app.command("list")
def list_streams() -> None:
    """List the streams with their settings."""
    from burstmap.admin import status as overview
    from burstmap.database.connection import connect

    with connect() as conn:
        typer.echo("\n".join(overview.streams(conn)))


@streams_app.command()
def drop(name: Annotated[str, typer.Argument(help="The stream.")], yes: Yes = False) -> None:
    """Delete a stream with its posts, events and reviews."""
    from burstmap.database import streams
    from burstmap.database.connection import connect

    with connect() as conn:
        stream = streams.named(conn, name)
        confirm(f'Delete stream "{name}" with all its posts, events and reviews?', yes)
        streams.drop(conn, stream)
    say(f'Dropped stream "{name}".')


@app.command()
def forget(
    posts: Annotated[
        list[str] | None, typer.Option("--post", metavar="ID", help="A post. Repeatable.")
    ] = None,
    authors: Annotated[
        list[str] | None,
        typer.Option("--author", metavar="NAME", help="All of an author's posts. Repeatable."),
    ] = None,
    stream: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only there. Default: every stream.")
    ] = None,
    source: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only from there, such as twitter.")
    ] = None,
) -> None:
    """Remove posts or authors from everything, and keep them from being loaded again."""
    from burstmap.admin import removal
    from burstmap.database.connection import connect

    if not (posts or authors):
        raise BurstmapError("Say what to forget, with --post ID or --author NAME.")
    with connect() as conn:
        removed = removal.forget(conn, posts or [], authors or [], stream, source)
    say(f"Posts removed: {removed:,}. They will be left out of later loads too.")


@app.command()
def prune(
    before: Annotated[str, typer.Option(metavar="DATE", help="Windows that end by this time are pruned.")],
    stream: StreamName = "default",
    yes: Yes = False,
) -> None:
    """Delete old posts, keep their events with the evidence, and freeze those windows."""
    from burstmap.admin import removal
    from burstmap.database import streams
    from burstmap.database.connection import connect

    instant = parse_instant(before)
    with connect() as conn:
        chosen = streams.named(conn, stream)
        confirm(
            f'Delete the posts of "{stream}" before {instant:%Y-%m-%d %H:%M} UTC that no event cites?', yes
        )
        say(f"Posts deleted: {removal.prune(conn, chosen, instant):,}.")


@app.command()
def worker(
    stream: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this. Default: every stream.")
    ] = None,
    jobs: Jobs = None,
    once: Annotated[
        bool, typer.Option("--once", help="Stop when no work is left, instead of waiting.")
    ] = False,
) -> None:
    """Detect windows as they are loaded, beside any number of other workers on any machines."""
    from burstmap.live.worker import work

    work(stream, jobs, once)
