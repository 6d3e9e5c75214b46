"""Each new text against its claimed author's earlier ones, with the other authors as the population."""
