"""Tests that run under CPython and MicroPython alike, so they import nothing but `airgist.core`."""
