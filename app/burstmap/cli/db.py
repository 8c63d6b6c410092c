"""`burstmap db`: looking after the database."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from burstmap.cli.console import say
from burstmap.errors import BurstmapError

if TYPE_CHECKING:
    from burstmap.database.server.embedded import Server

app = typer.Typer(help="Look after the database.", no_args_is_help=True)

Login = Annotated[str, typer.Argument(help="The login's name.")]


@app.command()
def url() -> None:
    """Print the connection URL, for psql, QGIS and the like. It never holds a password."""
    from burstmap.database.connection import shareable_url

    print(shareable_url())


@app.command()
def start(
    listen: Annotated[
        bool | None,
        typer.Option(help="Take TCP connections from the logins of `db grant`, or not. It is remembered."),
    ] = None,
    host: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="The address to listen on. Default: 127.0.0.1.")
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(min=1024, max=65535, metavar="N", help="The port to listen on. Default: 5432."),
    ] = None,
) -> None:
    """Start the embedded server. Every command does so when it has to."""
    from burstmap.database.connection import connect
    from burstmap.database.server.configuration import Address

    if (host or port) and not listen:
        raise BurstmapError("--host and --port need --listen.")
    server = _embedded_server()
    if listen is not None:
        server.listen(Address.of(host, port) if listen else None)
    connect().close()
    address = server.address()
    say(f"The database in {server.home} is running" + (f", and listens on {address}." if address else "."))


@app.command()
def stop() -> None:
    """Stop the embedded server. It otherwise keeps running between commands."""
    say("Stopped the database." if _embedded_server().stop() else "The database was not running.")


@app.command()
def upgrade() -> None:
    """Bring the tables, views and functions up to date. Every command does so when it has to."""
    from burstmap.database.connection import database_url
    from burstmap.database.upgrade import upgrade

    upgrade(database_url(), force=True)
    say("The database is up to date.")


@app.command()
def check() -> None:
    """Verify the stored counts against the posts, and print what disagrees."""
    from burstmap.admin.consistency import problems
    from burstmap.database.connection import connect
    from burstmap.progress import printable, progress

    with connect() as conn, progress("Checking"):
        found = problems(conn)
    for problem in found:
        print(printable(problem))
    if found:
        raise BurstmapError("The stored counts disagree with the posts.")
    say("The stored counts agree with the posts.")


@app.command()
def backup(file: Annotated[Path, typer.Argument(help="The file to write.")]) -> None:
    """Save the whole database, with your own tables and views, to one file."""
    from burstmap.admin.backup import backup

    backup(file)
    say(f"Saved the database to {file}.")


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A file from `db backup`.")],
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Replace existing data without asking.")] = False,
) -> None:
    """Replace the database's contents with a backup's, entirely or not at all."""
    from burstmap.admin.restore import restore

    restore(file, confirm=(lambda _: None) if yes else _confirm_loss)
    say(f"Restored the database from {file}.")


@app.command()
def grant(
    name: Login,
    reviewer: Annotated[
        bool, typer.Option("--reviewer", help="Let it also review events and regroup stories.")
    ] = False,
    new_password: Annotated[
        bool, typer.Option("--new-password", help="Replace the password of an existing login.")
    ] = False,
) -> None:
    """Make a read-only login, and print its URL with a new password, which is shown only this once."""
    from burstmap.admin import access
    from burstmap.database.connection import connect, login_url, own_server_url

    with connect() as conn:
        password = access.new_password() if new_password or not access.has_login(conn, name) else None
        access.grant(conn, name, reviewer=reviewer, password=password)
    print(login_url(name, password))
    say(f"{name} can now read schema burstmap" + (" and write reviews." if reviewer else "."))
    if not own_server_url() and not _embedded_server().address():
        say("Other users can connect once you run `burstmap db start --listen`.")


@app.command()
def revoke(name: Login) -> None:
    """Take back what `db grant` gave."""
    from burstmap.admin import access
    from burstmap.database.connection import connect

    with connect() as conn:
        access.revoke(conn, name)
    say(f"{name} is no longer a reader or a reviewer.")


@app.command()
def distribute() -> None:
    """Spread the posts over the workers of a Citus cluster, whose coordinator holds this database."""
    from burstmap.admin import cluster

    say(f"The posts are spread over the cluster. Workers: {cluster.distribute()}.")


def _embedded_server() -> "Server":
    from burstmap.database.connection import embedded_server, own_server_url

    if own_server_url():
        raise BurstmapError("BURSTMAP_DATABASE_URL names your own server, which Burstmap does not run.")
    return embedded_server()


def _confirm_loss(losses: list[str]) -> None:
    say(f"The backup will replace {', '.join(losses)}. Go on? [y/N]")
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise BurstmapError("Nothing was changed. Answer y, or pass --yes, to restore.")
