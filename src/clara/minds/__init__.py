"""Judgments and writing. A mind returns typed values; it never acts or touches the store."""
