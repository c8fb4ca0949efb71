"""Running the expert on any device. It plans in 100 kB of scratch, which only a CPU has."""

from collections.abc import Sequence

import numpy as np

from fogline_engines.kernels.cpu import Cpu
from fogline_engines.kernels.device import Array, Device, Launch, Records
from fogline_engines.lux.bots.expert.style import STYLE, Style
from fogline_engines.lux.bots.expert.turn import play_expertly
from fogline_engines.lux.kernels.observations import Observation

_TUNED = (Style(),)


def bind_expert(
    device: Device,
    memories: Records,
    knowledge: Records,
    observations: Observation,
    actions: Array,
    styles: Sequence[Style] = _TUNED,
) -> Launch:
    """Rows take turns through `styles`. From a GPU, each move goes by way of the host."""
    host = Cpu()
    numbers = Records.of(host, np.array(list(map(tuple, styles)), STYLE))
    if device.name == host.name:
        return device.bind(
            play_expertly, memories, knowledge, observations.sensor_mask, actions, numbers
        )
    kept, known = (Records(host, len(actions), each.dtype) for each in (memories, knowledge))
    sensed, chosen = (host.zeros(a.shape, a.dtype) for a in (observations.sensor_mask, actions))
    play = host.bind(play_expertly, kept, known, sensed, chosen, numbers)
    written = [(memories.bytes, kept.bytes), (actions, chosen)]
    read = [*written, (knowledge.bytes, known.bytes), (observations.sensor_mask, sensed)]

    def launch(rows: Array) -> None:
        for there, here in read:
            here[...] = device.get(there)
        play(device.get(rows))
        for there, here in written:
            there[...] = device.put(here)

    return launch
