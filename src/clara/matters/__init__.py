"""The matter: its states, events, effects and every transition. No I/O."""
