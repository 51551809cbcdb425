"""Sound, clock, sensors, display and button. Each is thin, and is passed in to what uses it."""
