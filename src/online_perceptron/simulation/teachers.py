"""The vectors that are drawn at the start and at a switch. Each array has a row for each run."""

import math

import numpy as np

from online_perceptron.model.teacher import Floats
from online_perceptron.simulation.streams import generators


def first_teachers(seed: int, runs: range, size: int) -> Floats:
    return _unit(_normals(seed, runs, 0, size))


def first_teachers_and_students(seed: int, runs: range, size: int, overlap: float) -> tuple[Floats, Floats]:
    """The same teachers, and for each a student of length 1 that has this overlap with it."""
    normals = _normals(seed, runs, 0, 2 * size)
    teachers = _unit(normals[:, :size])
    return teachers, _with_overlap(teachers, overlap, normals[:, size:])


def next_teachers(seed: int, runs: range, switch: int, teachers: Floats, overlap: float | None) -> Floats:
    """Those after the switch with this number. Without an overlap they are independent of the present ones."""
    normals = _normals(seed, runs, switch, teachers.shape[1])
    return _unit(normals) if overlap is None else _with_overlap(_unit(teachers), overlap, normals)


def _normals(seed: int, runs: range, event: int, count: int) -> Floats:
    normals = np.empty((len(runs), count))
    for row, generator in zip(normals, generators(seed, runs, event), strict=True):
        generator.standard_normal(out=row)
    return normals


def _dot(x: Floats, y: Floats) -> Floats:
    return (x * y).sum(1, keepdims=True)


def _unit(vectors: Floats) -> Floats:
    return vectors / np.sqrt(_dot(vectors, vectors))


def _with_overlap(directions: Floats, overlap: float, towards: Floats) -> Floats:
    across = _unit(towards - _dot(towards, directions) * directions)
    return overlap * directions + math.sqrt((1 - overlap) * (1 + overlap)) * across
