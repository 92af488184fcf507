"""Puts the robot to rest outside opening hours or on a low battery, and wakes it again."""

from pepper_app.robot.head import WAKE_TIMEOUT, RobotHead
from pepper_app.robot.link import Link
from pepper_app.robot.telemetry import Telemetry


def adjust_posture(link: Link, head: RobotHead, should_rest: bool) -> None:
    """Staff have the last word: if they wake Pepper it stays awake, and it wakes only from a rest that it began.

    Autonomous Life also wakes the robot, whenever its state changes. That is undone.
    """
    notes, awake = Telemetry(link), head.may_act
    was_awake = notes.recall("Resting")  # before the present rest; None if there is none
    if should_rest and was_awake is None:
        notes.remember("Resting", awake)
    if should_rest and awake and (was_awake is None or head.life.woke_the_robot):
        link.call("ALMotion", "rest", timeout=WAKE_TIMEOUT)
        head.life.note_a_rest()
    elif not should_rest and was_awake is not None:
        if was_awake and not awake:
            link.call("ALMotion", "wakeUp", timeout=WAKE_TIMEOUT)
        notes.remember("Resting", None)
