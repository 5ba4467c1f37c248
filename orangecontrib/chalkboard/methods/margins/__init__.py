"""Support vector machines: the widest street between two classes, or the flattest tube."""
