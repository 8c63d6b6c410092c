"""Where alerts go: JSON to a web address, or text through Apprise. No address is ever repeated."""

import logging
import re
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from threading import Thread
from typing import Any

from burstmap.errors import BurstmapError
from burstmap.live.messages import Message, as_text

TIMEOUT_SECONDS = 10.0

_WEB = re.compile(r"https?(?=://)", re.IGNORECASE)
_LIBRARIES = "apprise", "urllib3", "requests", "oauthlib"
_at_work: list[object] = []


def service_of(target: str) -> str:
    """The kind of a target, which anyone may know. An address that cannot be used is an error."""
    import requests

    # Libraries quote the address in their errors, so none is passed on, not even as the context of ours.
    try:
        with _hushed():
            if web := _WEB.match(target):
                requests.Request("POST", target).prepare()
                service = web[0].lower()
            else:
                service = str(_plugin(target).service_name)
    except Exception:
        service = None
    if service is None or not target.isprintable():
        raise BurstmapError(
            "--to takes an http(s) address, or an Apprise URL such as slack://, tgram://, workflows:// or "
            "mailtos://, with all its parts. This is neither."
        )
    return service


def send(target: str, message: Message, seconds: float) -> str | None:
    """Returns what went wrong, or None if the receiver took the message within this time."""
    outcome: Future[str | None] = Future()
    # A socket's timeout starts again with each byte, so only a thread can be given up in time.
    Thread(target=lambda: outcome.set_result(_attempt(target, message, seconds)), daemon=True).start()
    try:
        return outcome.result(seconds)
    except TimeoutError:
        return f"no answer within {seconds:g} s"


def _attempt(target: str, message: Message, seconds: float) -> str | None:
    import requests

    try:
        with _hushed():
            return _post(target, message, seconds + 1) if _WEB.match(target) else _notify(target, message)
    except requests.exceptions.SSLError:
        return "no secure connection"
    except requests.ConnectionError:
        return "no connection"
    except Exception as error:
        return type(error).__name__


def _post(target: str, message: Message, seconds: float) -> str | None:
    import requests

    # A redirect would turn the POST into a GET that seems to succeed. The answer's body is never read.
    with requests.post(
        target,
        json=message,
        headers={"User-Agent": "Burstmap", "Idempotency-Key": message["alert_id"]},
        timeout=seconds,
        allow_redirects=False,
        stream=True,
    ) as answer:
        return None if 200 <= answer.status_code < 300 else f"HTTP {answer.status_code}"


def _notify(target: str, message: Message) -> str | None:
    from apprise import Apprise, NotifyFormat

    title, body = as_text(message)
    taken = Apprise(_plugin(target)).notify(body, title, body_format=NotifyFormat.TEXT)
    return None if taken else "the service could not be reached, or refused the message"


def _plugin(target: str) -> Any:
    from apprise import Apprise, AppriseAsset

    return Apprise.instantiate(target, AppriseAsset(app_id="Burstmap", app_desc="Burstmap", async_mode=False))


@contextmanager
def _hushed() -> Iterator[None]:
    """The libraries log addresses and tokens, which would reach the log of a program that uses Burstmap."""
    for name in {"apprise", *logging.root.manager.loggerDict}:
        if name.startswith(_LIBRARIES):
            logging.getLogger(name).addFilter(_is_idle)
    _at_work.append(None)
    try:
        yield
    finally:
        _at_work.pop()


def _is_idle(_: logging.LogRecord) -> bool:
    return not _at_work
