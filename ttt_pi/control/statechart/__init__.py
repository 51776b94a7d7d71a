"""Reading, running, drawing and recording a statechart."""
