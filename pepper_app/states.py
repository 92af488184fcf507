"""The five states of joint attention. attention/machine.py moves between them, and behaviours can react to them."""

from enum import StrEnum, auto


class State(StrEnum):
    IDLE = auto()
    MUTUAL_GAZE = auto()
    FOLLOWING_GAZE = auto()
    TARGET_REACHED = auto()
    RETURN_TO_NEUTRAL = auto()
