"""A window's other posts settle a shared name."""

import json

import pytest

NEAR_PARIS, ON_REUNION = 2980916, 935264
IN_ENGLAND, IN_ONTARIO = 2643743, 6058560


@pytest.fixture
def load(db, cli, tmp_path):
    def load(day, text, count):
        """Gives the places of the bare mentions, by day."""
        posts = (
            {"id": f"{day} {text} {n}", "created_at": f"2024-03-{day}T10:00Z", "text": f"{text} ({n})"}
            for n in range(count)
        )
        (tmp_path / "posts.jsonl").write_text("\n".join(map(json.dumps, posts)))
        assert cli("load", tmp_path / "posts.jsonl").exit_code == 0
        assert cli("detect", "--method", "paper", "--history", 1).exit_code == 0
        query = "SELECT DISTINCT extract(day FROM created_at), place_id FROM mention "
        query += "WHERE NOT backed AND name = ANY(%s)"
        return sorted(db.execute(query, [["saint denis", "london"]]).fetchall())

    return load


def test_bare_mentions_follow_their_own_windows_evidence(load):
    assert load(10, "Police raid a flat in Saint-Denis", 20) == [(10, ON_REUNION)]
    load(11, "Police raid a flat in Saint-Denis", 20)
    assert load(11, "Shots in Saint-Denis near Paris", 3) == [(10, ON_REUNION), (11, NEAR_PARIS)]
    assert load(11, "A cyclone hits Saint-Denis, Réunion", 9) == [(10, ON_REUNION), (11, ON_REUNION)]


def test_a_few_qualified_posts_do_not_move_a_famous_name(load):
    load(10, "Heavy snow is falling in London", 5)
    load(11, "Heavy snow is falling in London", 200)
    load(11, "Heavy snow is falling in London, Ontario", 15)
    assert load(10, "Heavy snow is falling in London, Ontario", 15) == [(10, IN_ONTARIO), (11, IN_ENGLAND)]
