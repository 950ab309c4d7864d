"""What several benchmarks use: servers on loopback, clients, deals and reports."""
