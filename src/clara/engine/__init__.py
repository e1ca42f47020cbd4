"""The two workflows, the inbox and the outbox."""
