"""What the core cannot know of a word: its stem, its frequency and its class."""
