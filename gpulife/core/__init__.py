"""Rules, grids, cells and the reference, in numpy alone."""
