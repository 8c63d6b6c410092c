"""Events of Bluesky's Jetstream."""

from burstmap.ingest.readers.collector import Collector, Record
from burstmap.ingest.readers.formats import bluesky
from burstmap.ingest.readers.values import dig


def recognises(keys: frozenset[str]) -> bool:
    return keys >= {"did", "time_us"}


def read(record: Record, into: Collector) -> None:
    did, commit = record["did"], record.get("commit")
    if dig(commit, "collection") == bluesky.POST:
        uri = f"at://{did}/{bluesky.POST}/{record['commit']['rkey']}"
        if dig(commit, "operation") == "delete":
            into.delete("bluesky", post_id=uri)
        else:
            edit = dig(commit, "operation") == "update"
            bluesky.add(into, uri, record["commit"]["record"], did, record["time_us"], edit)
    elif dig(record, "account", "status") == "deleted":  # the other states can be undone
        into.delete("bluesky", author=did)
    else:
        into.notice()
