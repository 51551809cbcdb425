"""A month in the field: `python -m tests.soak`. It takes about twenty minutes, and is not part of CI."""
