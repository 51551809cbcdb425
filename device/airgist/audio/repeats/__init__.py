"""Finds audio that has been heard before: landmarks propose where, and a comparison of spectra decides."""
