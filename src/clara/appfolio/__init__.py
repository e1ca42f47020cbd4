"""AppFolio's Database API."""
