"""Classifiers that show their arithmetic."""

from Orange.widgets.data.owfile import OWFile

from ..datasets import FOLDER, PREFIX

# The toolbox category
NAME = "Chalkboard"
DESCRIPTION = "Classifiers that show their arithmetic, step by step."
ICON = "icons/Category.svg"
BACKGROUND = "#bfe3d0"
PRIORITY = 100

# The canvas imports this package as it starts. With this, the File widgets in the tutorials
# find their tables in any installation, wherever the workflow has been saved.
OWFile.SEARCH_PATHS.append((PREFIX, str(FOLDER)))
