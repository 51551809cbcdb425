"""The ranking methods that need linear algebra or an archive, and one interface to them all."""
