"""Build a tree of a collection's texts, and cut it into groups that have one author."""
