"""Measures the vision on large boards: `python -m benchmarks.large_boards`."""
