"""Scores and lengths to a calibrated likelihood ratio and its explanation; fit, save, load."""
