"""A detector that stays, and takes up the windows that loads leave."""

import time

from burstmap import streams
from burstmap.crew import Crew
from burstmap.database.connection import connect
from burstmap.detection import runner, settings
from burstmap.detection.settings import MethodChanges
from burstmap.progress import say
from burstmap.vocabulary import Method

POLL_SECONDS = 1


def work(stream_name: str | None, processes: int | None, once: bool) -> None:
    """A stream is detected by the methods that it has used, or by the default one if it has used none."""
    with connect() as conn, Crew(conn, processes) as crew:
        while True:
            for stream in streams.chosen(conn, stream_name):
                if not any(streams.detector(conn, stream.stream_id, method) for method in Method):
                    settings.configure(conn, stream, Method.STORIES, MethodChanges())
                if done := runner.detect(crew, stream):
                    say(f'Windows detected in "{stream.name}": {done:,}.')
            if once:
                return
            time.sleep(POLL_SECONDS)
