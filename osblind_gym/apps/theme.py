"""How a desktop looks. It reaches windows and pages as CSS variables."""

import random
from dataclasses import dataclass

_WALLPAPERS = ("#5e2750", "#1f4257", "#2f4f3e", "#6b3b24", "#3b3f63", "#444444")
_PAPERS = ("#f3f4f6", "#f7f3ea", "#edf4ee", "#eaf1f8", "#f6eef3")
_FONTS = ("Liberation Sans", "Liberation Serif", "DejaVu Sans")


@dataclass(frozen=True, slots=True)
class Theme:
    wallpaper: str = _WALLPAPERS[0]
    paper: str = _PAPERS[0]
    """The background of sites."""
    font: str = _FONTS[0]
    """The font of sites."""
    shift: tuple[int, int] = (0, 0)
    """How far windows and pages move right and down, in hundredths of the screen."""
    mirrored: bool = False
    """Whether the side bars of sites are on the right."""

    @classmethod
    def drawn(cls, chance: random.Random) -> "Theme":
        looks = (chance.choice(options) for options in (_WALLPAPERS, _PAPERS, _FONTS))
        wallpaper, paper, font = looks
        shift = (chance.randint(0, 9), chance.randint(0, 8))
        return cls(wallpaper, paper, font, shift, mirrored=chance.random() < 0.3)

    @property
    def css(self) -> str:
        return (
            f"--wallpaper:{self.wallpaper};--paper:{self.paper};--font:{self.font};"
            f"--dx:{self.shift[0]}vw;--dy:{self.shift[1]}vh;"
            f"--row:{'row-reverse' if self.mirrored else 'row'}"
        )
