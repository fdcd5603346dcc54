"""How the density of the ash depends on that of the soup."""

import numpy as np

import gpulife

print("start,end")
with gpulife.World(256) as world:
    for density in np.linspace(0.1, 0.9, 9):
        world.randomize(density, seed=1)
        world.step(2000)
        print(f"{density:.1f},{np.mean(world):.4f}")
