"""The parts of revision 0002. Like the revision, they never change once it is released."""
