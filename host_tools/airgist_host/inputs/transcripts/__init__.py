"""Reads transcripts: plain text, subtitles and NIST time-marked words."""
