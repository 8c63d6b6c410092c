"""Resources of YouTube's Data API: comment threads, comments and videos."""

from burstmap.ingest.readers import markup, wording
from burstmap.ingest.readers.collector import Collector, Record
from burstmap.ingest.readers.values import dig


def recognises(keys: frozenset[str]) -> bool:
    return "snippet" in keys and ("etag" in keys or keys <= {"kind", "id", "snippet", "replies"})


def read(record: Record, into: Collector) -> None:
    snippet = record["snippet"]
    if top := snippet.get("topLevelComment"):
        for comment in [top, *(dig(record, "replies", "comments") or ())]:
            into.attempt(read, comment)
        return
    comment = snippet.get("textOriginal") or markup.as_text(snippet.get("textDisplay", ""))
    text = comment or wording.joined([snippet.get("title"), snippet.get("description")])
    if not text.strip():
        into.notice()
        return
    key = record.get("id")
    into.post(
        "plain",  # as in the tables that other tools make of the same comments
        post_id=key.get("videoId") if isinstance(key, dict) else key,
        created_at=snippet.get("publishedAt"),
        text=text,
        author=snippet.get("authorDisplayName") or snippet.get("channelTitle"),
    )
