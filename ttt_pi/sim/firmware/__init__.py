"""A G-code controller, simulated at the bytes of its serial line."""
