"""A small made-up stream, to see Burstmap work before you have posts of your own."""

from pathlib import Path

POSTS = Path(__file__).with_name("posts.jsonl")
STREAM = "demo"
