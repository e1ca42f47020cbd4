"""Clara, an AI leasing and resident assistant who works with staff like a coworker."""
