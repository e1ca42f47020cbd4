"""The frontier mind: Claude, or an OpenAI-compatible server, behind one typed model call."""
