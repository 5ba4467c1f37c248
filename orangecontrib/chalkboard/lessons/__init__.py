"""A model and its data become a Working: the words, the formulas and the charts."""
