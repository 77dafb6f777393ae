"""Chat messages in OpenAI's format, and screenshots as their parts."""

import base64
import io
from typing import Any

from numpy.typing import NDArray
from PIL import Image

Part = dict[str, Any]
Message = dict[str, Any]

DATA_URL = "data:image/png;base64,"


def system(text: str) -> Message:
    return {"role": "system", "content": text}


def user(*parts: str | Part) -> Message:
    content = [{"type": "text", "text": p} if isinstance(p, str) else p for p in parts]
    return {"role": "user", "content": content}


def assistant(text: str) -> Message:
    return {"role": "assistant", "content": text}


def png(pixels: NDArray[Any], size: tuple[int, int] | None = None) -> bytes:
    picture, data = Image.fromarray(pixels), io.BytesIO()
    if size and size != picture.size:
        picture = picture.resize(size, Image.Resampling.LANCZOS)
    picture.save(data, "PNG", compress_level=3)
    return data.getvalue()


def data_url(pixels: NDArray[Any], size: tuple[int, int] | None = None) -> str:
    return DATA_URL + base64.b64encode(png(pixels, size)).decode()


def image(pixels: NDArray[Any], size: tuple[int, int] | None = None, **more: str) -> Part:
    return {"type": "image_url", "image_url": {"url": data_url(pixels, size), **more}}


def fitted(size: tuple[int, int], limit: tuple[int, int]) -> tuple[int, int]:
    """The largest size of this shape within the limit, and never a larger one."""
    scale = min(1, limit[0] / size[0], limit[1] / size[1])
    return max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)
