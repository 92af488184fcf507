"""The base class of the simulator's NAOqi services."""

from pepper_tools.sim.world import World


class Service:
    # qi runs one call at a time on a service otherwise, and `stopAll` could not interrupt `say`.
    __qi_threading__ = "multi"

    def __init__(self, world: World) -> None:
        self._world = world
