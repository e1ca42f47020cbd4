"""Webhooks and pages."""
