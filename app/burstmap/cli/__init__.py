"""The commands. Each parses its options, calls one function and prints.

A command imports what it needs when it runs, so that `--help` stays quick.
"""
