"""The eyes and the arm, as things that take time and can be cancelled."""
