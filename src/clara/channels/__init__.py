"""Text, calls and email. Channels translate formats and classify failures; they never retry."""
