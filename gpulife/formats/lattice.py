"""Finds the cells of a diagram that is drawn at several pixels a cell, with or without lines."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpulife.core.arrays import Ints

Profile = NDArray[np.float64]
"""How much the tone changes before each column, or before each row."""


class Lattice(NamedTuple):
    pitch: float
    """Pixels a cell."""
    x: float
    y: float
    """Of a corner between cells."""

    def centres(self, axis: int, pixels: int) -> Ints:
        """The middle pixel of each column of cells (axis 0), or of each row."""
        first = (self[1 + axis] + self.pitch / 2) % self.pitch
        return np.arange(first, pixels, self.pitch).astype(np.int64)


def find_lattice(tones: NDArray[np.int32], live: NDArray[np.bool_]) -> Lattice | None:
    """The coarsest that explains the live pixels, if it is at least three cells across."""
    across, down = profiles = _profiles(tones)
    if not (across.any() and down.any()):
        return None
    extent = max(int(np.ptp(np.flatnonzero(profile))) for profile in profiles)
    # Edges that all lie on a lattice add up, in the Fourier transform, at its frequency.
    size = 64 * 2 ** max(tones.shape).bit_length()
    scores = np.minimum(*(abs(np.fft.rfft(each, size)) / each.sum() for each in profiles))
    padded = np.append(scores, 0)
    peaks = 1 + np.flatnonzero((scores[1:] >= padded[:-2]) & (scores[1:] > padded[2:]))
    for peak in peaks[(scores[peaks] > 0.35) & (peaks * extent > 0.9 * size)][:40].tolist():
        pitch = size / peak
        is_near_whole = abs(pitch - round(pitch)) * extent < pitch**2 / 4
        for tried in (round(pitch), round(pitch, 2)) if is_near_whole else (round(pitch, 2),):
            if _explains(lattice := _phased(tried, profiles), live):
                # A few squares, or small ones, are as likely to be blocks of cells.
                return lattice if extent > (2.6 if pitch >= 4 else 6) * pitch else None
    return None


def lattice_of(tones: NDArray[np.int32], pitch: float) -> Lattice:
    return _phased(pitch, _profiles(tones))


def _profiles(tones: NDArray[np.int32]) -> tuple[Profile, Profile]:
    def profile(rows: NDArray[np.int32]) -> Profile:
        steps = abs(np.diff(rows, axis=1, prepend=rows[:, :1]))
        return np.asarray(np.where(12 * steps > np.ptp(rows), steps, 0).sum(axis=0), np.float64)

    return profile(tones), profile(tones.T)


def _phased(pitch: float, profiles: tuple[Profile, Profile]) -> Lattice:
    waves = (each @ np.exp(2j * np.pi * np.arange(len(each)) / pitch) for each in profiles)
    x, y = (float(np.angle(wave)) / (2 * np.pi) * pitch for wave in waves)
    return Lattice(pitch, x, y)


def _explains(lattice: Lattice, live: NDArray[np.bool_]) -> bool:
    """Whether the middle of each cell is all live or all dead, and those hold the live pixels."""

    def middles(axis: int) -> tuple[Ints, Ints]:
        """The pixels in the middle of a cell, each with that cell's central one."""
        pixels = live.shape[1 - axis]
        place = (np.arange(pixels) + 0.5 - lattice[1 + axis]) / lattice.pitch
        inner = np.flatnonzero(abs(place % 1 - 0.5) <= 0.26)
        centres = (np.floor(place[inner]) + 0.5) * lattice.pitch + lattice[1 + axis]
        return inner, np.clip(centres.astype(np.int64), 0, pixels - 1)

    (x, middle_x), (y, middle_y) = middles(0), middles(1)
    found, expected = live[np.ix_(y, x)], live[np.ix_(middle_y, middle_x)]
    covered = np.count_nonzero(expected)
    return bool(20 * covered > live.sum() and 30 * np.count_nonzero(found != expected) <= covered)
