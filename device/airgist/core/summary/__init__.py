"""From sentences to stories, key words, summaries and the digest, by counting."""
