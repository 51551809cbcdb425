"""Finds audio that has been aired before: landmarks propose where, and a comparison of spectra decides."""
