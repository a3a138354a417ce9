"""Record the stage for the README: python -m docs.record"""

import io
from pathlib import Path

from PIL import Image

from tests.driver import Visitor, chromium, serve

LINK = "/descent?v=2&data=two_classes&scaler=none,standard&learning_rate=auto&epochs=1000"
FRAMES = 60


def frames() -> list[Image.Image]:
    with serve() as server, chromium() as browser:
        visitor = Visitor(browser, server.url, (1360, 1100))
        visitor.open(LINK, 1)
        stage, scrubber = visitor.page.locator(".sl-stage"), visitor.page.get_by_role("slider", name="Epoch")
        shots = []
        for frame in range(FRAMES + 1):
            scrubber.fill(f"{round(500 * frame / FRAMES) / 500:g}")
            shots.append(Image.open(io.BytesIO(stage.screenshot())).convert("RGB"))
    return shots


if __name__ == "__main__":
    shots = frames()
    palette = shots[FRAMES // 4].quantize(128)
    first, *rest = (shot.quantize(palette=palette, dither=Image.Dither.NONE) for shot in shots)
    pauses = [600, *[90] * (FRAMES - 1), 2500]
    first.save(
        Path(__file__).with_name("stage.gif"), save_all=True, append_images=rest, duration=pauses, loop=0
    )
