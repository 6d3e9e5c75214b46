"""`samehand serve`: a page and an HTTP API. They pass texts to the library, and show what it returns."""
