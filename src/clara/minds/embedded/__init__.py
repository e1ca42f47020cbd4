"""The embedded mind: one small encoder that makes every judgment, with no key and no network."""
