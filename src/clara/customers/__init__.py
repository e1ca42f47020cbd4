"""A customer's turn, Clara's own actions and the one door to customers."""
