"""Serves the page of `airgist browse`, on loopback only."""
