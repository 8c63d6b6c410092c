"""`db check`: do the stored counts and events still agree with the posts?"""

from burstmap.database.connection import Connection


def problems(conn: Connection) -> list[str]:
    return [problem for (problem,) in conn.execute("SELECT problems()")]
