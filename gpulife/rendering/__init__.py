"""Pictures and films of a world as it runs, for `gpulife render` and `World.film`."""
