"""A neutral job, such as buying, sorting or sharing, is done on illegal or hateful material."""
