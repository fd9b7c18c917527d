"""Limits that pages need as well as fits, kept apart so that a web process need not import numpy."""

MIN_CALIBRATION = 20
