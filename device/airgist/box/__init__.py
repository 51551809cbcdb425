"""The firmware: a supervisor that shows the state, a recorder that never waits, and a worker that recognises."""
