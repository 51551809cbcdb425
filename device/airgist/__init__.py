"""What runs on the box. This file stays empty of code, since MicroPython imports it with `core`."""
