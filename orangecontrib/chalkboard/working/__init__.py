"""A worked solution as data: steps, formulas, grids, charts and blanks. It draws nothing."""
