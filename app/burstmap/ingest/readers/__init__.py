"""Turn files of any supported format into posts.

`inputs` unpacks a file, a module of `layouts` cuts it into chunks of records, and a module of `formats`
says what each record means.
"""

from burstmap.readers.arriving import read_arriving
from burstmap.readers.chunks import Chunk
from burstmap.readers.inputs import list_files
from burstmap.readers.options import NoPostsError, ReadOptions
from burstmap.readers.reading import read

__all__ = ["Chunk", "NoPostsError", "ReadOptions", "list_files", "read", "read_arriving"]
