"""What one soup comes to under Life with one more way to be born."""

import gpulife

soup = gpulife.World(128)
soup.randomize(0.35, seed=1)
for extra in "45678":
    with soup.copy() as world:
        world.rule = f"B3{extra}/S23"
        curve = world.populations(500)
        period = world.settle(limit=1000)
        fate = f"repeats with period {period}" if period else "has not settled"
        print(f"{world.rule}: {curve[0]} cells become {curve[-1]}, and it {fate}")
