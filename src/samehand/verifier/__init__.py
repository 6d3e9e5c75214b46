"""Scores and lengths to a calibrated likelihood ratio; fit, save, load."""
