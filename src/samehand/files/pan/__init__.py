"""The file formats of PAN's shared tasks."""
