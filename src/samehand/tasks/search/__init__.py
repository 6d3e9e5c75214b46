"""An index of a collection on disk, and the search for a query's author in it."""
