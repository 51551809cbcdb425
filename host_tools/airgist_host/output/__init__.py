"""Shows results in the terminal, as JSON and as exported files."""
