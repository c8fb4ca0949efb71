"""Pictures to an MP4 file that browsers and common players show."""

from collections.abc import Iterable
from itertools import chain
from os import PathLike
from pathlib import Path

import numpy as np

from fogline_engines.core.optional import needing_extra
from fogline_engines.rendering.pictures import Picture


def write_video(path: str | PathLike[str], pictures: Iterable[Picture], frame_rate: int) -> int:
    """Write pictures of one size as H.264, and return how many there were."""
    with needing_extra("video", "writing a video"):
        import av

    rest = iter(pictures)
    first = next(rest, None)
    if first is None:
        raise ValueError("a video needs at least one picture")
    height, width, _ = first.shape
    to_even_size = ((0, height % 2), (0, width % 2), (0, 0))  # the colour format halves both
    count = 0
    # Given a name instead of a file, FFmpeg would read one with a colon in it as an address.
    with Path(path).open("wb") as file, av.open(file, "w", format="mp4") as container:
        stream = container.add_stream("libx264", frame_rate, {"preset": "veryfast", "crf": "20"})
        stream.width, stream.height = width + width % 2, height + height % 2
        stream.pix_fmt = "yuv420p"
        for picture in chain([first], rest):
            if picture.shape != first.shape:
                raise ValueError(f"picture {count} is {picture.shape}, the first {first.shape}")
            frame = av.VideoFrame.from_ndarray(np.pad(picture, to_even_size, "edge"), "rgb24")
            container.mux(stream.encode(frame))
            count += 1
        container.mux(stream.encode())
    return count
