"""How well systems do, as data."""
