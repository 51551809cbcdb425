"""The worker's process, which recognises what is on the card and writes its words, stories and digests."""
