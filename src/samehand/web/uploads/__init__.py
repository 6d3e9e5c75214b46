"""Uploaded files: where they are stored, how they are read, and their preview."""
