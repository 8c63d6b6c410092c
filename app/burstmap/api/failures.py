"""The one place where expected failures become BurstmapError."""

from collections.abc import Iterator
from contextlib import contextmanager

from burstmap.errors import BurstmapError


@contextmanager
def explained() -> Iterator[None]:
    """Any error but these is a fault of the program, and keeps its traceback. Also a decorator."""
    try:
        yield
    except OSError as error:
        raise BurstmapError(str(error)) from error
    except UnicodeError as error:
        raise BurstmapError(_not_text(error)) from error
    except Exception as error:
        import psycopg

        from burstmap.database.failures import explain

        if isinstance(error, psycopg.Error):
            raise BurstmapError(explain(error)) from error
        raise


def _not_text(error: UnicodeError) -> str:
    if isinstance(error, UnicodeEncodeError) and not error.encoding.startswith("utf"):
        return f"Some text cannot be written in {error.encoding}. Set PYTHONUTF8=1 to use UTF-8."
    return "An argument, a file or a file's name is not valid UTF-8."
