"""The desktop side, and the `airgist` command."""
