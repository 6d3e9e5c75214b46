"""Find where the author changes inside one document."""
