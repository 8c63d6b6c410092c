"""Fits a stream's categories to their examples."""

import numpy as np

from burstmap.categories import regression
from burstmap.categories.unread import current_detector
from burstmap.claims.network import DIMENSIONS
from burstmap.claims.phrases import vectors_of_phrases
from burstmap.database.connection import Connection
from burstmap.database.streams import Stream

SAMPLE_POSTS = 500

_EXAMPLES = "SELECT text, belongs FROM category_example WHERE category_id = %s ORDER BY digest"
_STORE = "SELECT store_fit(%s, %s, %s::real[], %s::real, %s::real, %s::real)"


def fit_outdated(conn: Connection, stream: Stream) -> None:
    with conn.transaction():
        conn.execute("SELECT lock_stream(%s, shared => true)", (stream.stream_id,))
        version = current_detector(conn, stream).version
        outdated = conn.execute("SELECT unfitted_categories(%s, %s)", (stream.stream_id, version)).fetchall()
        if not outdated:
            return
        rows = conn.execute("SELECT sample_vectors(%s, %s)", (stream.stream_id, SAMPLE_POSTS), binary=True)
        sample = np.array(rows.fetchall(), np.float32).reshape(-1, DIMENSIONS)
        for (category_id,) in outdated:
            examples: dict[str, bool] = dict(conn.execute(_EXAMPLES, (category_id,)).fetchall())
            given = vectors_of_phrases(list(examples)), np.array(list(examples.values()), np.bool_), sample
            model = regression.fit(*given)
            fitted = (model.weights.tolist(), model.bias) if model else (None, None)
            conn.execute(_STORE, (category_id, version, *fitted, *regression.cross_validate(*given)))
