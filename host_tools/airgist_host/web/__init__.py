"""The page that `airgist browse` serves, on loopback only."""
