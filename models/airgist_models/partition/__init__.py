"""Trains the partition network. `python -m airgist_models.partition` does it all; see the model card."""
