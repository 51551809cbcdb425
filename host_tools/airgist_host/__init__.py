"""Holds the desktop side and the `airgist` command."""
