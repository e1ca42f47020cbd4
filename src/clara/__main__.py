"""`python -m clara`."""

from clara.cli import main

main()
