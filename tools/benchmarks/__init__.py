"""The measurements that the manual quotes."""
