"""The benchmarks. `.venv/bin/python -m benchmarks` lists them."""
