"""A data set on disk: a folder of .npy files that grow a trajectory at a time."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any, BinaryIO, Self

import numpy as np
import orjson
from numpy.lib import format as npy
from numpy.typing import NDArray

from fogline_server.datasets.arrays import Arrays, Trajectory

INDEX = "trajectories.jsonl"


class Part:
    """Trajectories whose arrays have the same shapes."""

    def __init__(self, folder: Path, arrays: Arrays, files: ExitStack) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.rows, self._trajectories, self._index_bytes = folder, 0, 0, 0
        self._index = files.enter_context((folder / INDEX).open("wb"))
        self._columns = {
            name: _Column(files.enter_context((folder / f"{name}.npy").open("wb")), array)
            for name, array in self._with_results(arrays, 0, 0, 0).items()
        }
        self._lengths = dict.fromkeys(self._columns, 0)
        files.callback(self._finish)

    def add(self, trajectory: Trajectory) -> None:
        result, rows = trajectory.result, len(trajectory.arrays["action"])
        arrays = self._with_results(trajectory.arrays, rows, result.points, result.score)
        for name, array in arrays.items():
            self._columns[name].append(array)
        facts = {key: value for key, value in result._asdict().items() if key != "config"}
        line = orjson.dumps(facts | {"first_row": self.rows, "rows": rows}) + b"\n"
        self._index.write(line)
        # Only now does it count, so that Ctrl-C leaves no array longer than another.
        lengths = {name: self._lengths[name] + len(array) for name, array in arrays.items()}
        self._lengths, self._index_bytes = lengths, self._index_bytes + len(line)
        self.rows, self._trajectories = lengths["action"], self._trajectories + 1

    def _with_results(self, arrays: Arrays, rows: int, points: float, score: float) -> Arrays:
        return arrays | {
            "points": np.full(rows, points, np.float32),
            "score": np.full(rows, score, np.float32),
            "trajectory": np.full(rows, self._trajectories, np.int32),
        }

    def _finish(self) -> None:
        self._index.truncate(self._index_bytes)
        for name, column in self._columns.items():
            column.end_at(self._lengths[name])


class _Column:
    def __init__(self, file: BinaryIO, like: NDArray[Any]) -> None:
        self._file, self._dtype, self._row_shape = file, like.dtype, like.shape[1:]
        self._write_header(0)

    def append(self, array: NDArray[Any]) -> None:
        self._file.write(np.ascontiguousarray(array).data)

    def end_at(self, rows: int) -> None:
        self._file.seek(0)
        self._write_header(rows)
        row_bytes = self._dtype.itemsize * int(np.prod(self._row_shape))
        self._file.truncate(self._file.tell() + rows * row_bytes)

    def _write_header(self, rows: int) -> None:
        """NumPy pads it so that the first axis can grow in place."""
        header = {"descr": self._dtype.str, "fortran_order": False}
        npy.write_array_header_1_0(self._file, header | {"shape": (rows, *self._row_shape)})


class DatasetWriter:
    """Use it in `with`. Arrays of other shapes, as from another map, go in a folder within."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._files = folder, ExitStack()
        self._parts: dict[object, Part] = {}

    @property
    def parts(self) -> list[Part]:
        return list(self._parts.values())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._files.close()

    def add(self, trajectory: Trajectory) -> None:
        shapes = frozenset((k, a.dtype, a.shape[1:]) for k, a in trajectory.arrays.items())
        if shapes not in self._parts:
            within = f"part-{len(self._parts) + 1}" if self._parts else ""
            self._parts[shapes] = Part(self._folder / within, trajectory.arrays, self._files)
        self._parts[shapes].add(trajectory)
