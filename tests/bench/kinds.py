"""The kinds of talk, on shows, stations and articles that training never saw.

Recordings are recognised first, unless `--recognised` names a folder with their `summarize --json` lines, as
`talk.jsonl`, `news.jsonl` and `calls.jsonl`.
"""
