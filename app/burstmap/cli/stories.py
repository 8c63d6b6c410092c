"""`stories`, and an analyst's corrections to them."""

from typing import Annotated

import typer

from burstmap.cli.console import say
from burstmap.cli.filters import filtered
from burstmap.cli.options import EventId, Format, FormatName
from burstmap.outputs.filters import Filters

app = typer.Typer()
stories_app = typer.Typer()
app.add_typer(stories_app, name="stories")


@stories_app.callback(invoke_without_command=True)
@filtered()
def stories(context: typer.Context, filters: Filters, output_format: FormatName = Format.TABLE) -> None:
    """List stories, each once, by the time of its first report. Also merges and splits them."""
    if context.invoked_subcommand:
        return
    from burstmap.api.database import connect
    from burstmap.cli import listing, tables

    with connect() as db:
        if output_format == Format.TABLE:
            listing.print_stories(db.choose(filters))
        else:
            with db.choose(filters).story_rows() as rows:
                tables.print_result(rows, output_format)


@stories_app.command()
def merge(
    story_id: Annotated[int, typer.Argument(metavar="ID", help="The story that keeps its id.")],
    other_id: Annotated[int, typer.Argument(metavar="OTHER_ID", help="The story that joins it.")],
) -> None:
    """Make two stories one. The second id goes on leading to it, and later detection respects this."""
    from burstmap.api.database import connect

    with connect() as db:
        say(f"They are now story {db.merge_stories(story_id, other_id)}.")


@stories_app.command()
def split(event_id: EventId) -> None:
    """Take an event out of its story, into one of its own. Later detection respects this."""
    from burstmap.api.database import connect

    with connect() as db:
        say(f"Event {event_id} is now in story {db.split_story(event_id)}.")
