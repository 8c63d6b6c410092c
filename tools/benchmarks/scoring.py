"""The reference data's own scorer, which lies beside the data's folder."""

import importlib.util
from functools import cache


@cache
def scorer(data):
    spec = importlib.util.spec_from_file_location("score", data.resolve().parent / "score.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
