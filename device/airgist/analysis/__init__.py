"""Words in; stories, summaries and the digest out. The box, the library and `summarize` all call this."""
