"""Reads boards of 4 × 4 to 19 × 19 points, played on the crossings or in the cells."""
