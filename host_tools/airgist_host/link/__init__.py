"""The desktop's end of the link: finding a box, talking to it, and copying its card."""
