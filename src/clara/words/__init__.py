"""Parsing and spelling of figures, dates, times and contact details. Nothing here reads intent."""
