"""Any result on standard output, as a table or in a format for other programs."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from burstmap.cli import terminal
from burstmap.cli.console import say
from burstmap.cli.terminal import BOLD, DIM, isolated, one_line, padded, styled
from burstmap.outputs.results import Column, Result
from burstmap.outputs.writers import WRITERS, as_text, is_figure, with_coordinates
from burstmap.progress import printable

_MEASURED_ROWS = 1_000
_WIDEST_PADDING = 200  # one long text must not pad every other row


def print_result(result: Result, name: str) -> None:
    """Write to standard output in the format of this name."""
    width = terminal.width()
    if not result.columns:
        say(result.status or "Nothing to run.")
    elif name == "table":
        terminal.write_lines(as_table(result, width))
    else:
        pieces = WRITERS[name](result)
        terminal.write(map(printable, pieces) if width else pieces)


def as_table(result: Result, width: int | None) -> Iterator[str]:
    """Lines in columns, or in a block for each row if the terminal is too narrow. No text is cut."""
    result = with_coordinates(result)
    names = [one_line(column.name) for column in result.columns]
    rows = iter(result.rows)
    first = list(islice(rows, _MEASURED_ROWS))
    figures = [any(is_figure(row[i]) for row in first) for i in range(len(names))]
    measured = [list(map(_table_cell, row, result.columns)) for row in first]
    cells = chain(measured, (list(map(_table_cell, row, result.columns)) for row in rows))
    sizes = [min(size, _WIDEST_PADDING) for size in terminal.column_widths([names, *measured])]

    # A last column that runs over is still easy to read.
    if width and measured and sum(sizes[:-1]) + 2 * len(sizes) + min(sizes[-1], 20) > width:
        longest = max(map(len, names))
        for number, row in enumerate(cells, 1):
            yield styled(f"-- {number} --", DIM)
            yield from (
                f"{padded(name, longest)}  {isolated(cell)}".rstrip()
                for name, cell in zip(names, row, strict=True)
            )
        return
    yield styled("  ".join(map(padded, names, sizes, figures)).rstrip(), BOLD)
    for row in cells:
        yield "  ".join(map(padded, row, sizes, figures)).rstrip()


def _table_cell(value: Any, column: Column) -> str:
    if column.type.startswith("vector") and isinstance(value, list) and len(value) > 4:
        return f"[{value[0]:.3f}, {value[1]:.3f}, {value[2]:.3f}, … {len(value)} values]"
    return one_line(as_text(value))
