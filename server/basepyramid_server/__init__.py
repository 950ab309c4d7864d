"""The race server. Nothing in this package is public: use the command or the wire."""
