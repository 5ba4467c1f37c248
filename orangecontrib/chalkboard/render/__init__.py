"""A working as HTML and as figures. Nothing here knows an algorithm."""
