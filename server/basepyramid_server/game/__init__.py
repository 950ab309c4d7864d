"""The rules, the deal and the solver. No I/O and no clock."""
