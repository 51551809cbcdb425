"""The ranking methods that need only counting. Each scores sentences, higher for better."""
