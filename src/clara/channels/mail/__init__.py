"""Email: reading it, fetching it and sending it."""
