"""Simulates radio for training, tests and benchmarks. Everything is drawn from a seeded generator."""
