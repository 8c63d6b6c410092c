"""`stories`, and an analyst's corrections to them."""

import typer

from burstmap.cli.filters import filtered
from burstmap.cli.options import Format, FormatName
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
