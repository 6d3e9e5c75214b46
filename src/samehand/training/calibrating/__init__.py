"""Fit the calibrations and word lists, on authors that the networks never saw."""
