"""The logs that the library itself writes, and the repair of a log from a second copy."""
