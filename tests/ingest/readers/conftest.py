import json
import pickle

import pytest

from burstmap.ingest.post import Records
from burstmap.ingest.readers import ReadOptions, read


@pytest.fixture(scope="session")
def read_path():
    """All that a file holds. Each chunk is pickled on the way, as it is for a worker."""

    def read_all(path, **options):
        whole = Records(str(path))
        for chunk in read(path, ReadOptions(**options)):
            part = pickle.loads(pickle.dumps(chunk)).parse()
            whole.posts += part.posts
            whole.deletions += part.deletions
            whole.rejects += part.rejects
            whole.notices += part.notices
            whole.derived_ids += part.derived_ids
        return whole

    return read_all


@pytest.fixture(scope="session")
def load(read_path, tmp_path_factory):
    """Read bytes, text, or a list of records as JSON Lines, from a file whose name gives nothing away."""
    path = tmp_path_factory.mktemp("readers") / "input"

    def load_content(content, **options):
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_path(path, **options)

    return load_content
