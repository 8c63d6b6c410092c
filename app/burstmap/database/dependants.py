from contextlib import contextmanager

from burstmap.errors import BurstmapError


@contextmanager
def set_aside(conn):
    yield


def in_the_way(names):
    return BurstmapError(str(names))
