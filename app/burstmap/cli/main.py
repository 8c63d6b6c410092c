"""The `burstmap` command: its subcommands, and the one place where errors become messages."""

import os
import sys

import typer

from burstmap.cli import db, evaluate, events, follow, gazetteer, locate, maps, roles, run, streams
from burstmap.cli.console import say, showing_work
from burstmap.errors import BurstmapError

INTERRUPTED = 130  # Typer's exit code after Ctrl-C

app = typer.Typer(
    help="Find out what happened, where and when, in a stream of tweets or news.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for commands in (run, follow, events, evaluate, maps, locate, streams):
    app.add_typer(commands.app)
app.add_typer(streams.streams_app, name="streams")
app.add_typer(db.app, name="db")
app.add_typer(roles.app, name="roles")
app.add_typer(gazetteer.app, name="gazetteer")


def main() -> None:
    # The crew gives each core a process, and BLAS's own threads would only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        with showing_work():
            app(prog_name="burstmap")
    except SystemExit as end:
        if end.code == INTERRUPTED:
            say("Interrupted. Finished work is kept.")
        raise
    except Exception as error:
        say(f"Error: {_message(error)}")
        sys.exit(1)


def _message(error: Exception) -> str:
    """Any error but these is a fault of the program, and keeps its traceback."""
    import psycopg

    from burstmap.database.failures import explain

    if isinstance(error, BurstmapError | OSError):
        return str(error)
    if isinstance(error, psycopg.Error):
        return explain(error)
    if isinstance(error, UnicodeError):
        return _not_text(error)
    raise error


def _not_text(error: UnicodeError) -> str:
    if isinstance(error, UnicodeEncodeError) and not error.encoding.startswith("utf"):
        return f"Some text cannot be written in {error.encoding}. Set PYTHONUTF8=1 to use UTF-8."
    return "An argument, a file or a file's name is not valid UTF-8."
