"""Kernels, and sums of them over many points or over a grid."""

from collections import deque
from dataclasses import dataclass

import numpy as np
from numpy.polynomial.chebyshev import chebpts1, chebvander

from ..arrays import BLOCK_CELLS, Floats
from ..threads import Progress, in_parallel, one_blas_thread

KERNELS = ("linear", "poly", "rbf")


@dataclass(frozen=True)
class Kernel:
    """a · b, (γ a · b + c)^degree, or exp(−γ ‖a − b‖²)."""

    name: str = "linear"
    gamma: float = 1.0
    degree: int = 2
    coef0: float = 1.0

    def __call__(self, a: Floats, b: Floats) -> Floats:
        """Rows of `a` by rows of `b`, in one product of matrices."""
        if self.name != "rbf":
            return self._of_product(a @ b.T)
        centre = b[:1].sum(axis=0)  # distances far from the origin would lose their digits
        a, b = a - centre, b - centre
        exponent = (2 * self.gamma * a) @ b.T
        exponent -= self.gamma * np.einsum("ij,ij->i", a, a)[:, None]
        exponent -= self.gamma * np.einsum("ij,ij->i", b, b)
        return np.exp(exponent.clip(-700, 0, out=exponent), out=exponent)

    def diagonal(self, a: Floats) -> Floats:
        return (
            np.ones(len(a)) if self.name == "rbf" else self._of_product(np.einsum("ij,ij->i", a, a))
        )

    def _of_product(self, product: Floats) -> Floats:
        if self.name == "linear":
            return product
        base = (self.gamma * product + self.coef0).clip(-1e25, 1e25)
        power = base.copy()
        for _ in range(self.degree - 1):  # many times quicker than a general power
            power *= base
        return power

    @one_blas_thread()
    def sums(self, points: Floats, vectors: Floats, coefficients: Floats) -> Floats:
        """Σ coefficient × K(point, vector), a cache-sized block at a time."""
        step = max(16, BLOCK_CELLS // 2 // max(len(vectors), 1))
        starts = range(0, max(len(points), 1), step)
        return np.concatenate(
            list(in_parallel(lambda i: self(points[i : i + step], vectors) @ coefficients, starts))
        )

    @one_blas_thread()
    def gram(self, points: Floats, progress: Progress) -> Floats:
        """Of every point with every other. It is symmetric, so half is worked out."""
        gram, step = np.empty((len(points), len(points))), max(64, BLOCK_CELLS // len(points))

        def fill(i: int) -> None:
            gram[i : i + step, i:] = block = self(points[i : i + step], points[i:])
            gram[i:, i : i + step] = block.T

        deque(in_parallel(fill, range(0, len(points), step), lambda _: progress(0)), maxlen=0)
        return gram

    @one_blas_thread()
    def sums_on_grid(self, xs: Floats, ys: Floats, vectors: Floats, coefficients: Floats) -> Floats:
        """`sums` over a plane, `ys` by `xs`, as a product of small matrices."""
        if self.name == "rbf":  # a bell across times a bell up
            across, up = (
                np.exp((-self.gamma * (at[:, None] - vectors[:, i]) ** 2).clip(min=-300))
                for i, at in enumerate((xs, ys))
            )
            return (up * coefficients) @ across.T
        # A polynomial is fixed by its values at degree + 1 places each way.
        degree = 1 if self.name == "linear" else self.degree
        nodes = chebpts1(degree + 1)
        places, spreads = [], []
        for at in (xs, ys):
            middle, half = at[0] / 2 + at[-1] / 2, (at[-1] / 2 - at[0] / 2) or 1
            places.append(middle + half * nodes)
            spreads.append(
                chebvander((at - middle) / half, degree) @ np.linalg.inv(chebvander(nodes, degree))
            )
        corners = np.stack(np.meshgrid(*places), axis=-1).reshape(-1, 2)
        values = self.sums(corners, vectors, coefficients).reshape(degree + 1, degree + 1)
        return spreads[1] @ values @ spreads[0].T
