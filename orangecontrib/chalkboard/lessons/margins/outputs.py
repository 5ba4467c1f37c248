"""A margin's intermediate numbers, in full, as Orange tables."""

from dataclasses import replace

import numpy as np
from Orange.data import ContinuousVariable, Domain, StringVariable, Table

from ...methods.arrays import finite
from ...methods.margins.machine import BinarySvm, SupportVectorMachine
from ..dataset import Dataset

COEFFICIENTS = Domain(
    [ContinuousVariable("Coefficient"), ContinuousVariable("In the table's units")],
    None,
    [StringVariable(name) for name in ("Term", "Class at −1", "Class at +1")],
)


def decision_domain(dataset: Dataset) -> Domain:
    """The columns of `decision_table`."""
    return dataset.domain_with(["f(x)", "α", "Slack"])


def decision_table(
    machine: SupportVectorMachine, svm: BinarySvm, dataset: Dataset, domain: Domain
) -> Table:
    """Each row's f, α and slack for one pair. A row that it did not learn from has only f."""
    f = replace(machine, svms=(svm,)).decisions(dataset.table.X)[:, 0]
    learnt = (dataset.weights > 0) & (np.isin(dataset.y, svm.pair) if dataset.classes else True)
    alphas, slacks = np.tile(np.where(learnt, 0.0, np.nan), (2, 1))
    alphas[svm.rows], slacks[svm.rows] = np.abs(svm.coefficients), svm.slacks
    return dataset.table_with(domain, [f, alphas, slacks], "Decision values")


def coefficient_table(machine: SupportVectorMachine, dataset: Dataset) -> Table:
    """For every pair: w and b, also in the original units; or each ±α and b."""
    encoding, numbers, names = machine.encoding, [], []
    columns = [
        f"{var.name} = {var.values[value]}" if value >= 0 and var.values else var.name
        for j, value in zip(encoding.feature, encoding.category, strict=True)
        for var in [dataset.features[j]]
    ]
    for svm in machine.svms:
        if svm.w is not None:
            terms, own, plain = columns, svm.w, np.append(*machine.in_own_units(svm))
        else:
            terms, own = [f"row {row + 1}" for row in svm.rows], svm.coefficients
            plain = np.full(len(own) + 1, np.nan)
        numbers.append(np.column_stack([np.append(own, svm.b), plain]))
        pair = [dataset.target.values[k] for k in svm.pair] if dataset.classes else ["", ""]
        names += [(term, *pair) for term in (*terms, "b")]
    x, metas = finite(np.vstack([np.empty((0, 2)), *numbers])), np.array(names, dtype=object)
    table = Table.from_numpy(COEFFICIENTS, x, metas=metas.reshape(-1, 3))
    table.name = "Coefficients"
    return table
