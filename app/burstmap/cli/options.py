"""Options that several commands share."""

from typing import Annotated

import typer

from burstmap.database.vocabulary import Method

StreamName = Annotated[str, typer.Option("--stream", metavar="NAME", help="The collection of posts.")]
MethodName = Annotated[
    Method, typer.Option("--method", case_sensitive=False, help="stories, or exactly the paper's method.")
]
Jobs = Annotated[
    int | None,
    typer.Option(
        min=1, max=256, metavar="N", help="Processes to use. Default: one a core, up to 8, as memory allows."
    ),
]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask before destroying anything.")]


def confirm(question: str, yes: bool) -> None:
    if not yes:
        typer.confirm(question, abort=True, err=True)
