"""Analyses of a table of the most frequent words, with the settings of R's stylo."""

from samehand.stylometry.clustering import DeltaClustering, delta_cluster
from samehand.stylometry.components import PrincipalComponents
from samehand.stylometry.settings import DeltaSettings

__all__ = ["DeltaClustering", "DeltaSettings", "PrincipalComponents", "delta_cluster"]
