"""What is asked of a picture or a film, checked before the long part."""

from collections.abc import Callable
from dataclasses import dataclass

from gpulife.core.atomic import Path, check_room
from gpulife.core.camera import Point, Size
from gpulife.core.checks import real, whole
from gpulife.core.errors import Error
from gpulife.core.theme import check_view, theme_named
from gpulife.formats import lettering, video
from gpulife.rendering.framing import Framing

DEFAULT_FRAMES = 100


@dataclass(frozen=True, kw_only=True)
class Request:
    path: Path
    generations: int
    skip: int
    frames: int | None
    fps: float
    resolution: Size | None
    center: Point | None
    zoom: float | None
    end_center: Point | None
    end_zoom: float | str | None
    follow: bool
    view: str
    theme: str
    caption: str | None
    """It is followed by the generation."""

    @property
    def is_film(self) -> bool:
        return video.suffix_of(self.path) in video.FILMS

    @property
    def frame_count(self) -> int:
        if self.frames is not None:
            return self.frames
        return DEFAULT_FRAMES if self._camera_moves else min(self.generations + 1, DEFAULT_FRAMES)

    @property
    def framing(self) -> Framing:
        end_zoom = None if isinstance(self.end_zoom, str) else self.end_zoom
        fits = self.end_zoom == "fit"
        return Framing(
            self.resolution, self.center, self.zoom, self.end_center, end_zoom, fits, self.follow
        )

    def check(self, spell: Callable[[str], str] = str) -> None:
        """`spell` turns a field's name into the one that the user knows."""
        is_film = self.is_film
        check_room(self.path)
        follow, center, end_center, end_zoom, frames = map(
            spell, ("follow", "center", "end_center", "end_zoom", "frames")
        )
        self.framing.check()
        if self.follow and any(
            each is not None for each in (self.center, self.end_center, self.end_zoom)
        ):
            raise Error(
                f"{follow} aims the camera itself: leave out {center}, {end_center} and {end_zoom}"
            )
        if not is_film and (self.frames is not None or self._camera_moves):
            raise Error(
                f"{frames}, {follow}, {end_center} and {end_zoom} make a film: write a .gif or an "
                ".mp4"
            )
        if isinstance(self.end_zoom, str) and self.end_zoom != "fit":
            raise Error(f"{end_zoom} is pixels a cell, or fit, not {self.end_zoom[:40]!r}")
        lettering.check_caption(self.caption, spell("caption"))
        whole(self.generations, spell("generations"), 0)
        whole(self.skip, spell("skip"), 0)
        whole(self.frame_count, frames, 1, 1_000_000)
        real(self.fps, spell("fps"), 0.1, 240)
        theme_named(self.theme)
        check_view(self.view)

    @property
    def _camera_moves(self) -> bool:
        return self.end_center is not None or self.end_zoom is not None or self.follow
