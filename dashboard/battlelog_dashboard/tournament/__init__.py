"""The parts of the tournament pages, and the documents that they print."""
