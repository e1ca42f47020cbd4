"""Reading company files, policy sheets and report exports into the store."""
