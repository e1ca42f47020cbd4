"""The fault run. docs/reliability.md gives its method."""
