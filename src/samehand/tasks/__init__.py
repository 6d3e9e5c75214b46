"""Work on many texts at once, built on the verifier: a folder or a file for each task."""
