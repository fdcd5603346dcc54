"""Three dimensions in the real window."""

import numpy as np


def test_painting_a_volume_changing_over_and_resuming(launch):
    app = launch("--size", "16x16x16", "--soup", 0)
    app.keys("c")
    app.move(480, 350, "click 1")
    app.expect(0, 1)
    before = app.screen
    app.drag((30, 100), (130, 100))
    app.until(lambda: np.any(app.screen != before, axis=2).mean() > 0.02)
    app.click("2-D")
    app.until(lambda: "Patterns" in app.widgets)
    app.until(lambda: app.counts[0] > 1)
    app.click("World")
    app.click("3-D")
    app.expect(0, 1)
    app.click("2-D")
    app.until(lambda: app.counts[0] > 1)
    app.quit()
    app = launch("--resume")
    app.expect(0, 1)
    app.keys("space")
    app.expect(1, 0)
    app.quit()
