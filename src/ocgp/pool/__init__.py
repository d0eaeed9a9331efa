"""`PooledGP`: many short runs of `ocgp.engine`, whose votes are added up."""

from ocgp.pool.estimator import PooledGP

__all__ = ["PooledGP"]
