"""What Clara has been taught, with provenance, and how she finds it again."""
