"""What all of the reports' Matplotlib figures share."""
