"""Replay, evaluation and the mutants that prove them able to fail."""
