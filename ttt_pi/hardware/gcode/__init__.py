"""A stepper stage on a serial line, run by GRBL or Marlin. `stage.py` is the way in."""
