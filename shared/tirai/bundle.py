"""The model file: a zip of JSON, raw arrays and an ONNX graph. Nothing in it is code."""

import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

import numpy as np
import orjson
from numpy.typing import NDArray

from tirai.errors import TiraiError
from tirai.words import TextTables

FORMAT = 1
SHIPPED = Path(__file__).parent / "weights" / "default.tirai"


class Windows(TypedDict):
    """A longer comment is scored in windows: the highest logit, less `penalty` * ln(count)."""

    size: int
    stride: int
    penalty: float


class Manifest(TypedDict):
    """`model.json`."""

    format: int
    name: str
    licence: str
    heads: list[str]
    dimensions: int
    buckets: int
    windows: Windows
    thresholds: dict[str, dict[str, float]]  # sensitivity -> head -> lowest score that counts
    text: TextTables


@dataclass(frozen=True)
class Bundle:
    """`vectors * scales` has a row for each word of the vocabulary, then one for each bucket."""

    manifest: Manifest
    vectors: NDArray[np.int8]
    scales: NDArray[np.float32]
    network: bytes

    @classmethod
    def read(cls, path: Path) -> Bundle:
        try:
            with zipfile.ZipFile(path) as archive:
                manifest: Manifest = orjson.loads(archive.read("model.json"))
                if manifest["format"] != FORMAT:
                    raise TiraiError(
                        f"{path} is a model of format {manifest['format']}, and this version of "
                        f"Tirai reads format {FORMAT}. Upgrade Tirai."
                    )
                rows = len(manifest["text"]["vocabulary"]) + manifest["buckets"]
                return cls(
                    manifest,
                    np.frombuffer(archive.read("vectors.i8"), np.int8).reshape(rows, -1),
                    np.frombuffer(archive.read("scales.f32"), "<f4").reshape(rows, 1),
                    archive.read("network.onnx"),
                )
        except OSError as error:
            raise TiraiError(f"Cannot open the model {path}: {error.strerror}.") from None
        except (zipfile.BadZipFile, KeyError, TypeError, ValueError) as error:
            raise TiraiError(f"{path} is not a whole Tirai model file: {error}.") from None

    def write(self, path: Path) -> None:
        """Replace `path` in one step, so that no reader sees half a model."""
        members = {
            "model.json": orjson.dumps(self.manifest),
            "vectors.i8": self.vectors.tobytes(),
            "scales.f32": self.scales.astype("<f4").tobytes(),
            "network.onnx": self.network,
        }
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(path.name + ".partial")
        with zipfile.ZipFile(partial, "w") as archive:
            for name, data in members.items():
                method = zipfile.ZIP_DEFLATED if name == "model.json" else zipfile.ZIP_STORED
                archive.writestr(zipfile.ZipInfo(name), data, method)
        partial.replace(path)
