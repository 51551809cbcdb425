"""Plain Python that also runs on MicroPython: no I/O, no numpy, no Unicode tables.

MicroPython's sort is not stable and its dicts are not ordered, so every tie is broken explicitly.
"""
