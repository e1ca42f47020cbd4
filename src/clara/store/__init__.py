"""The record: tables, migrations and small named queries."""
