"""Writes a day, or a span, in forms that other programs take. Broadcast text is escaped for each."""
