"""The supervisor's process, which keeps the other two running and serves the display and the link."""
