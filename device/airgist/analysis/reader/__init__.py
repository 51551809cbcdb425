"""The reader: a small sentence encoder, and the learnt heads that judge talk by its vectors."""
