"""Putting a server under a known load. Not public: use `basepyramid loadtest`."""
