"""Support vector machines: the widest margin between two classes, or the flattest tube."""
