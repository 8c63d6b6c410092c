"""The `burstmap` command: its subcommands, and the one place where errors become messages."""

import sys

import typer

from burstmap.cli import db, gazetteer, locate, roles
from burstmap.errors import BurstmapError
from burstmap.progress import say

app = typer.Typer(
    help="Find out what happened, where and when, in a stream of tweets or news.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.add_typer(locate.app)
app.add_typer(db.app, name="db")
app.add_typer(roles.app, name="roles")
app.add_typer(gazetteer.app, name="gazetteer")


def main() -> None:
    try:
        app(prog_name="burstmap")
    except BurstmapError as error:
        say(f"Error: {error}")
        sys.exit(1)
