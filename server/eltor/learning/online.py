"""Learning from one example at a time, with a Gaussian belief about the weights (Laplace's approximation)."""

from dataclasses import dataclass

import numpy as np

from eltor.learning.arrays import Floats


@dataclass(frozen=True, eq=False)
class Belief:
    """What the examples so far say should be added to some weights."""

    mean: Floats
    covariance: Floats

    @classmethod
    def prior(cls, variances: Floats) -> "Belief":
        return cls(np.zeros(len(variances), np.float32), np.diag(variances).astype(np.float32))

    def after(self, gradient: Floats, curvature: Floats) -> "Belief":
        """One Newton step on an example's log-likelihood, whose negated Hessian is `curvature.T @ curvature`."""
        spread = curvature.astype(np.float32) @ self.covariance
        # Woodbury's identity: the system has a row for each of the example's, not for each weight.
        inner = np.eye(len(curvature), dtype=np.float32) + spread @ curvature.T.astype(np.float32)
        shrinkage = np.linalg.solve(np.linalg.cholesky(inner), spread)
        covariance = self.covariance - shrinkage.T @ shrinkage
        return Belief(self.mean + covariance @ gradient.astype(np.float32), covariance)
