"""A stream that is hard on maps: markup in its name and posts, and a change to summer time on 10 March."""

from burstmap.api.demo import POSTS
from tests import invented

STREAM = """it's <b>"odd"</b> \\ [% 1 %]"""
MARKUP = '</script><img src=x onerror="window.hacked=1"> & [% 6 * 7 %] <!--'
LINK = 'https://example.com/a?b="c"&d=<e>'


def load(cli, conn, folder):
    """Returns the id of the event whose posts hold the markup."""
    posts = [
        {
            "id": f"odd-{n}",
            "created_at": f"2024-03-12T15:0{n}:00Z",
            "text": f"{MARKUP} The bridge has collapsed in Ulaanbaatar and {words}",
            "author": f"<i>{n}</i>",
            "language": "en",
            "url": LINK,
        }
        for n, words in enumerate(["cars fell", "divers search", "roads shut", "crowds gather"])
    ]
    odd = invented.write(folder / "odd.jsonl", posts)
    options = ["--method", "paper", "--history", 2, "--timezone", "America/New_York", "--jobs", 1]
    assert cli("run", POSTS, odd, "--stream", STREAM, *options).exit_code == 0
    conn.execute("UPDATE post SET url = 'javascript:window.hacked=1' WHERE post_id = 'odd-1'")
    [(event_id,)] = conn.execute("SELECT event_id FROM burstmap.event_posts WHERE post_id = 'odd-0'")
    conn.execute("UPDATE burstmap.reviews SET note = %s WHERE event_id = %s", (MARKUP, event_id))
    return event_id
