"""The `stage` and `temporal` fixtures are in tests/conftest.py."""
