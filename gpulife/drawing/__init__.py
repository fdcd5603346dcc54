"""Pictures of a 2-D world, shaded from counts of its cells. It never imports an engine."""
