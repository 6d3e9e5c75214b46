"""The recipes. Each names its settings and puts shared parts together."""
