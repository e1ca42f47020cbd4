"""One module a judgment: what it is given, its verdict and its prompt."""
