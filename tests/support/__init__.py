"""What the end-to-end tests, the rigs and the benchmarks share."""
