"""What a box must know about itself: health, screen, retention, time and the link's messages."""
