"""Everything public is described, and the generated pages say what the product says."""

import pytest

from tools import reference

STALE = "This page is stale. Run `make docs`."


@pytest.fixture(scope="module")
def conn(new_database):
    with new_database() as made:
        yield made


def test_every_command_and_option_has_help():
    found = dict(reference.commands())
    assert {"burstmap events", "burstmap db url"} <= set(found)
    lacking = [path for path, command in found.items() if not command.help]
    lacking += [f"{path} {p.name}" for path, command in found.items() for p in command.params if not p.help]
    assert lacking == []


def test_every_public_view_column_and_function_has_a_comment(conn):
    views = conn.execute(reference.VIEWS).fetchall()
    comments = {name: comment for name, comment, *_ in [*views, *conn.execute(reference.FUNCTIONS)]}
    comments |= {f"{view}.{name}": comment for view, _, columns in views for name, _, comment in columns}
    assert {"events", "events.geom", "similar_events"} <= set(comments)
    assert [name for name, comment in comments.items() if not comment] == []


def test_the_command_reference_is_current():
    assert (reference.DOCS / "commands.md").read_text(encoding="utf-8") == reference.commands_page(), STALE


def test_the_sql_reference_is_current(conn):
    assert (reference.DOCS / "sql.md").read_text(encoding="utf-8") == reference.sql_page(conn), STALE
