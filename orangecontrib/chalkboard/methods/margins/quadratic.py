"""Quadratic programs, by piqp.

piqp holds the interpreter while it works, which would freeze the window. So a large problem goes
to a process of its own, which runs this file and can be stopped. That is why nothing here is
imported from the package.
"""

import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import numpy as np

Result = dict[str, Any]


def solve_here(problem: dict[str, Any]) -> Result:
    """The solution, found in this process. Whatever piqp says of it, the caller checks it."""
    import piqp

    solver = piqp.DenseSolver() if isinstance(problem["P"], np.ndarray) else piqp.SparseSolver()
    solver.settings.eps_abs = solver.settings.eps_duality_gap_abs = 1e-10
    solver.settings.eps_rel = solver.settings.eps_duality_gap_rel = 1e-13
    solver.settings.max_iter = 100
    solver.setup(**problem)
    solver.solve()
    return {name: np.array(getattr(solver.result, name)) for name in ("x", "z_l", "z_bl", "z_bu")}


def solve_apart(problem: dict[str, Any], progress: Callable[[float], object]) -> Result:
    """The solution, found in another process, which is stopped if `progress` raises."""
    flags = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    pipes: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with (
        subprocess.Popen([sys.executable, "-P", __file__], creationflags=flags, **pipes) as child,
        ThreadPoolExecutor(1) as listener,
    ):
        answer = listener.submit(child.communicate, pickle.dumps(problem))
        try:
            while not wait([answer], timeout=0.02).done:
                progress(0)
        finally:
            child.kill()
    output, errors = answer.result()
    if not output:
        raise RuntimeError(f"The solver's process failed: {errors.decode(errors='replace')}")
    return pickle.loads(output)


if __name__ == "__main__":
    sys.stdout.buffer.write(pickle.dumps(solve_here(pickle.load(sys.stdin.buffer))))
