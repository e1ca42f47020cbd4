"""Running an installation: logs, metrics, alerts and chores."""
