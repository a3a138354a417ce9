"""Record the stage for the README: python -m docs.record"""

import io
from pathlib import Path

from PIL import Image

from tests.driver import Visitor, chromium, serve

LINK = "/descent"
FRAMES = 60


def frames() -> list[Image.Image]:
    with serve() as server, chromium() as browser:
        visitor = Visitor(browser, server.url, (1440, 1100))
        visitor.open(LINK, 1)
        stage, scrubber = visitor.page.locator(".sl-stage"), visitor.page.get_by_role("slider", name="Epoch")
        shots = []
        for frame in range(FRAMES + 1):
            scrubber.fill(f"{round(500 * frame / FRAMES) / 500:g}")
            scrubber.blur()
            shots.append(Image.open(io.BytesIO(stage.screenshot())).convert("RGB"))
    return shots


if __name__ == "__main__":
    first, *rest = (shot.quantize(128, dither=Image.Dither.NONE) for shot in frames())
    pauses = [600, *[90] * (FRAMES - 1), 2500]
    first.save(
        Path(__file__).with_name("stage.gif"), save_all=True, append_images=rest, duration=pauses, loop=0
    )
