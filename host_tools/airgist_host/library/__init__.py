"""The library holds what was pulled or added, the owner's own changes, and an index of both."""
