"""What a stage's builder has set in its firmware, and where the carriage was left."""

from dataclasses import dataclass

Point3 = tuple[float, float, float]

SWITCH_MM = 1.0  # how far beyond the travel each switch closes


@dataclass(frozen=True)
class Machine:
    travel_mm: Point3 = (400, 400, 40)
    max_speed_mm_s: Point3 = (200, 200, 50)
    acceleration_mm_s2: Point3 = (1000, 1000, 500)
    homing_mm_s: float = 50
    steps_per_mm: Point3 = (80, 80, 400)
    homes_to_max: tuple[bool, bool, bool] = (False, False, True)
    start_mm: Point3 = (50, 50, 20)

    @property
    def span_mm(self) -> Point3:
        """From switch to switch: the size of the machine, as its firmware is told it."""
        x, y, z = (travel_mm + 2 * SWITCH_MM for travel_mm in self.travel_mm)
        return x, y, z

    def from_home_mm(self, axis: int, inwards_mm: float) -> float:
        """A place on an axis, measured from the end of the travel where it homes."""
        return self.travel_mm[axis] - inwards_mm if self.homes_to_max[axis] else inwards_mm
