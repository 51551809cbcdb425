"""Words, sentences and segments, and how sure the recogniser was of them."""
