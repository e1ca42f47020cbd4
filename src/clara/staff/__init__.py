"""A staff member's turn, the team and the one door to staff."""
