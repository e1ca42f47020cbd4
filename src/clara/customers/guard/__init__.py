"""The guard: nothing reaches a customer unless the fact rows back it."""
