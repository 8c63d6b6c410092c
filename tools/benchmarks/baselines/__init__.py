"""The methods that Wei and Singh (2017) compare with, and a floor. See docs/baselines.md."""

from collections.abc import Callable
from functools import partial

from . import emerge, kcore, wavelet
from .protocol import Row, geotagged, plain, random_posts
from .stream import Days, read_stream

__all__ = ["BASELINES", "read_stream"]

BASELINES: dict[str, Callable[[Days], list[Row]]] = {
    "Random posts": random_posts,
    "KCore": partial(plain, kcore.detect),
    "KCore, geotagged": partial(geotagged, kcore.detect),
    "Emerge": partial(plain, emerge.detect),
    "Emerge, geotagged": partial(geotagged, emerge.detect),
    "Wavelet": partial(plain, wavelet.detect),
    "Wavelet, geotagged": partial(geotagged, wavelet.detect),
}
