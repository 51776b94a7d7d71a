"""The moves of a calibration. Its mathematics is in `ttt_pi.calibration`."""
