"""A decision tree as the lecture grows it: a branch for every value, or a cut in a number."""
