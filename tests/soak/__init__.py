"""A month in the field: `python -m tests.soak`. It takes about a quarter of an hour, and is not part of CI."""
