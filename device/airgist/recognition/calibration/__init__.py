"""The networks that turn each model's posteriors into confidence. `calibration.md` is their card."""
