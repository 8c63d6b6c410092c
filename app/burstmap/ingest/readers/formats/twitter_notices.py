"""What Twitter's streams send besides tweets."""

from burstmap.ingest.readers.collector import Collector, Record
from burstmap.ingest.readers.values import dig

_KINDS = {
    *("delete", "limit", "scrub_geo", "status_withheld", "user_withheld", "disconnect", "warning"),
    *("user_delete", "user_undelete", "user_protect", "user_unprotect", "user_suspend", "user_unsuspend"),
}


def recognises(keys: frozenset[str]) -> bool:
    return len(keys - {"timestamp_ms"}) == 1 and bool(keys & _KINDS)


def read(record: Record, into: Collector) -> None:
    if tweet := dig(record, "delete", "status") or dig(record, "delete", "tweet"):
        into.delete("twitter", post_id=tweet.get("id_str") or tweet.get("id"))
    elif user := dig(record, "user_delete", "user") or record.get("user_delete"):
        into.delete("twitter", author=user.get("id_str") or user.get("id"))
    else:
        into.notice()
