"""Work on many texts at once, built on the verifier: attribute, cluster and segment."""
