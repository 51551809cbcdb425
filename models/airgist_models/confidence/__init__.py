"""Fits the networks of `airgist.recognition.calibration`, and judges words against a reference."""
