"""Features that need no English lexicon: for other languages, and for English verse and drama."""
