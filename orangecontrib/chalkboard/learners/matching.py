"""Putting new rows into a model's columns, and saying what does not match."""

from collections.abc import Iterator, Sequence

import numpy as np
from Orange.data import DiscreteVariable, Domain, Table, Variable
from Orange.data.table import DomainTransformationError
from Orange.preprocess.impute import ReplaceUnknowns, ReplaceUnknownsModel, ReplaceUnknownsRandom

from ..working.abridging import listed, more
from ..working.inline import plain
from ..working.numbers import counted
from .cells import quoted
from .checks import Refusal

MOST_NAMED = 3


class Mismatch(Refusal, DomainTransformationError):
    """The refusal of rows that a model cannot read. Orange knows it by its second parent."""


def same_columns(ours: Domain, theirs: Domain) -> bool:
    """Domains compare equal even when their categories are in a different order."""
    return ours is theirs or (
        ours == theirs
        and all(
            a.values == b.values
            for a, b in zip(ours.variables, theirs.variables, strict=True)
            if a.is_discrete
        )
    )


def convert(data: Table, domain: Domain) -> Table:
    """`data` in the columns of `domain`, matched by name. A matching sparse table stays sparse."""
    return data if same_columns(domain, data.domain) else data.transform(domain)


def can_compute(var: Variable, domain: Domain) -> bool:
    """Whether a table has this column, or what it is worked out from."""
    while var not in domain:
        if var.compute_value is None:
            return False
        if not isinstance(source := getattr(var.compute_value, "variable", None), Variable):
            # Its sources cannot be seen. A namesake that was itself worked out stands in for them.
            return var.name not in domain or domain[var.name].compute_value is None
        var = source
    return True


def _unimputed(var: Variable) -> Variable:
    """Filling in unknown values leaves the known ones as they were."""
    fills = ReplaceUnknowns, ReplaceUnknownsModel, ReplaceUnknownsRandom
    return _unimputed(var.compute_value.variable) if isinstance(var.compute_value, fills) else var


def _source(var: Variable, domain: Domain) -> Variable:
    """The column of a table from which this one is worked out, or else itself."""
    inner = getattr(var.compute_value, "variable", None)
    return _source(inner, domain) if var not in domain and isinstance(inner, Variable) else var


def aligned(data: Table, wanted: Sequence[Variable]) -> Table:
    """`data`, with categories that were edited on their way taken for their `wanted` namesakes.

    A category's name tells what it means. A number that was rescaled in another way does not.
    """
    domain, renamed = data.domain, {}
    for var in wanted:
        if var.name not in domain or can_compute(var, domain):
            continue
        theirs = domain[var.name]
        if var.is_discrete and theirs.is_discrete:
            own = DiscreteVariable(var.name, theirs.values, compute_value=var.compute_value)
            renamed[var.name] = own
        elif _unimputed(var) == _unimputed(theirs):
            renamed[var.name] = var
        elif var.is_continuous and type(var) is type(theirs):
            raise Mismatch(
                f"{quoted(var.name)} was preprocessed in one way for training and in another way "
                "here, so its numbers do not mean the same. Pass the new rows as they were loaded: "
                "the model repeats the training table's own preprocessing on them."
            )
    if not renamed:
        return data
    parts = domain.attributes, domain.class_vars, domain.metas
    alias = Domain(*([renamed.get(var.name, var) for var in part] for part in parts))
    return Table.from_numpy(alias, data.X, data.Y, data.metas, data.W, ids=data.ids)


def unmatched_values(var: Variable, data: Table) -> dict[str, int]:
    """Those of a categorical column that `var` lacks, each with its rows, the commonest first."""
    if not (var.is_discrete and var in data.domain and var.name in data.domain):
        return {}
    theirs, known = data.domain[var.name], set(var.values)
    if not theirs.is_discrete or known.issuperset(theirs.values):
        return {}
    codes = np.asarray(data.get_column(theirs), dtype=float)
    counts = np.bincount(codes[np.isfinite(codes)].astype(np.intp), minlength=len(theirs.values))
    ranked = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    return {theirs.values[i]: int(counts[i]) for i in ranked if theirs.values[i] not in known}


def _bare(text: str) -> str:
    return text.casefold().strip(" \u00a0.,;'\"")


def _naming(var: Variable, values: dict[str, int]) -> str:
    """““sun” (4 rows; training has “Sun”) and “fog” (1 row)”."""
    likely = {_bare(value): value for value in var.values}

    def named(value: str) -> str:
        rows = counted(values[value], "row")
        if (twin := likely.get(_bare(value))) is None:
            return f"{quoted(value)} ({rows})"
        return f"{quoted(value)} ({rows}; training has {quoted(twin)})"

    return plain(listed(map(named, values), MOST_NAMED + 1))


def unknown_clues(features: Sequence[Variable], data: Table) -> Iterator[str]:
    """What an `aligned` table has, or lacks, that the model will take for unknown."""
    if absent := [var.name for var in features if not can_compute(var, data.domain)]:
        names = plain(listed(map(quoted, absent), MOST_NAMED + 1))
        yield f"The new rows lack {names}, or have another type there. It counts as unknown."
    sources = dict.fromkeys(_source(var, data.domain) for var in features)
    found = [(var, values) for var in sources if (values := unmatched_values(var, data))]
    for var, values in found[:MOST_NAMED]:
        yield (
            f"In {quoted(var.name)}, training never saw {_naming(var, values)}, so that clue "
            "counts as unknown there."
        )
    if len(found) > MOST_NAMED:
        yield f"So it is in {more(len(found) - MOST_NAMED, 'column')}."


def unknown_labels(target: Variable, data: Table) -> str | None:
    """Why some rows of an `aligned` table cannot be marked, though they have a target."""
    if target.name in data.domain and not can_compute(target, data.domain):
        return (
            f"The new rows' {quoted(target.name)} is of another type than in training, so they "
            "cannot be marked. Give it the same type in the File widget."
        )
    if values := unmatched_values(target := _source(target, data.domain), data):
        return (
            f"Training has no {quoted(target.name)} of {_naming(target, values)}, so "
            f"{sum(values.values()):,} of the {len(data):,} new rows cannot be marked. If that is "
            "a slip, mend it in the file or in Edit Domain."
        )
    return None
