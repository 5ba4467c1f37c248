"""Nearest neighbours: the space, the search in it, and the vote."""
