"""Evaluation of systems, and the data behind the reports."""
