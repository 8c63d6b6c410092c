"""Writes docs/commands.md from the commands' help, and docs/sql.md from the comments in the catalogue.

Run it as `python -m tools.reference`. It uses a database of its own, which it removes afterwards.
"""

import os
import re
import tempfile
from collections import defaultdict
from pathlib import Path

import typer

from burstmap.cli.main import application
from burstmap.database.connection import connect
from burstmap.database.server.embedded import Server

DOCS = Path(__file__).parent.parent / "docs"
GENERATED = "<!-- Written by `make docs`. Change the {} instead of this page. -->"

VIEWS = """
    SELECT
        c.relname, obj_description(c.oid, 'pg_class'),
        json_agg(
            json_build_array(attname, format_type(atttypid, atttypmod), col_description(c.oid, attnum))
            ORDER BY a.attnum
        )
    FROM pg_class AS c JOIN pg_attribute AS a ON a.attrelid = c.oid AND a.attnum > 0
    WHERE c.relnamespace = 'burstmap'::regnamespace AND c.relkind IN ('v', 'm', 'r')
    GROUP BY c.oid
    ORDER BY c.relname
"""
FUNCTIONS = """
    SELECT
        proname, obj_description(oid, 'pg_proc'), pg_get_function_arguments(oid), pg_get_function_result(oid)
    FROM pg_proc
    WHERE pronamespace = 'burstmap'::regnamespace
    ORDER BY proname, pronargs
"""


def commands(command=None, path="burstmap"):
    """Every command and group, with the words that call it."""
    command = command or typer.main.get_command(application())
    yield path, command
    for name, inner in getattr(command, "commands", {}).items():
        if not inner.hidden:
            yield from commands(inner, f"{path} {name}")


def commands_page():
    (_, root), *found = commands()
    lines = ["# Commands", "", GENERATED.format("commands' help"), "", root.help, ""]
    lines += ["Data goes to standard output. Progress and messages go to standard error.", ""]
    lines += table(["Takes", "Meaning"], [parameter_row(root, parameter) for parameter in root.params])
    top = [(path, command) for path, command in found if path.count(" ") == 1]
    lines += table(
        ["Command", "Does"], [(link(path), command.help.split("\n\n")[0]) for path, command in top]
    )
    # A panel's options recur in several commands, so they are described once.
    shared = defaultdict(dict)
    for path, command in found:
        level = "#" * (path.count(" ") + 1)
        lines += [f"{level} {path}", "", *paragraphs(command.help)]
        own, panels = [], defaultdict(list)
        for parameter in (p for p in command.params if not p.hidden):
            row, panel = parameter_row(command, parameter), parameter.rich_help_panel
            if panel and shared[panel].setdefault(parameter.opts[0], row) == row:
                panels[panel].append(f"`{parameter.opts[0]}`")
            else:
                own.append(row)
        lines += table(["Takes", "Meaning"], own)
        for panel, names in panels.items():
            lines += [f"{link(panel)}: {', '.join(names)}.", ""]
    lines += ["## Shared options", ""]
    for panel, rows in shared.items():
        lines += [f"### {panel}", "", *table(["Option", "Meaning"], rows.values())]
    return "\n".join(lines)


def parameter_row(command, parameter):
    if parameter.param_type_name == "argument":
        spelt = parameter.metavar or parameter.name.upper() + "..." * (parameter.nargs < 0)
    else:
        spelt = re.sub("[<>]", "", parameter.get_help_record(typer.Context(command))[0])
    has_default = parameter.default is not None and not isinstance(parameter.default, bool)
    default = f" Default: `{parameter.default}`." if has_default else ""
    required = " Required." if parameter.required and parameter.param_type_name == "option" else ""
    return f"`{spelt}`", f"{parameter.help}{default}{required}"


def sql_page(conn):
    views, functions = conn.execute(VIEWS).fetchall(), conn.execute(FUNCTIONS).fetchall()
    lines = ["# SQL reference", "", GENERATED.format("comments in db/"), ""]
    lines += ["Everything here is in schema `burstmap`. The [cookbook](cookbook.md) shows it in use.", ""]
    for title, objects in (("Views", views), ("Functions", functions)):
        lines += [f"{title}: {', '.join(link(name) for name, *_ in objects)}.", ""]
    lines += ["## Views", ""]
    for name, comment, columns in views:
        rows = [(f"`{column}`", short_types(kind), meaning) for column, kind, meaning in columns]
        lines += [f"### {name}", "", str(comment), "", *table(["Column", "Type", "Meaning"], rows)]
    lines += ["## Functions", ""]
    for name, comment, arguments, result in functions:
        call = short_types(re.sub(r"::[\w ]+", "", arguments))
        if len(call) > 80:
            call = "\n    " + call.replace(", ", ",\n    ") + "\n"
        lines += [f"### {name}", "", str(comment), ""]
        lines += ["```sql", f"burstmap.{name}({call})", f"RETURNS {short_types(result)}", "```", ""]
    return "\n".join(lines)


def short_types(text):
    return text.replace("timestamp with time zone", "timestamptz").replace(" without time zone", "")


def paragraphs(text):
    return [line for paragraph in text.split("\n\n") for line in (" ".join(paragraph.split()), "")]


def link(heading):
    return f"[{heading}](#{re.sub(r'[^a-z0-9_ -]', '', heading.lower()).replace(' ', '-')})"


def table(header, rows):
    def line(cells):
        return "| " + " | ".join(" ".join(str(cell).split()).replace("|", r"\|") for cell in cells) + " |"

    return [line(header), "|---" * len(header) + "|", *map(line, rows), ""] if rows else []


def main():
    (DOCS / "commands.md").write_text(commands_page(), encoding="utf-8")
    with tempfile.TemporaryDirectory(prefix="burstmap-docs-") as home:
        server = Server(Path(home))
        try:
            os.environ["BURSTMAP_DATABASE_URL"] = server.start()
            with connect() as conn:
                (DOCS / "sql.md").write_text(sql_page(conn), encoding="utf-8")
        finally:
            server.stop()


if __name__ == "__main__":
    main()
