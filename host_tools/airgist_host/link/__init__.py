"""The desktop's end of the link finds a box, talks to it, and copies its card."""
