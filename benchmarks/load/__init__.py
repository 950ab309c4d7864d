"""A node under load: beside its peers, dealing, and with crowds."""
