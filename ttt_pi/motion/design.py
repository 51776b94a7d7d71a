"""An arm as its drawing describes it, before anything has been measured."""

from dataclasses import dataclass

from ttt_pi.motion.kinematics import FourJoint, Kinematics, Parallelogram, Scara

NEUTRAL_PULSE_US = 1500.0
PULSE_US_PER_DEGREE = 2000 / 180
PULSE_LIMITS_US = (500.0, 2500.0)
CHIP_CLOCK_HZ = 25e6
TICKS_PER_PERIOD = 4096


@dataclass(frozen=True)
class Joint:
    name: str
    neutral: float  # the joint's value with its servo centred
    limits: tuple[float, float]
    park: float
    lowers: bool = False  # it moves when the tool goes straight down
    per_servo_degree: float = 1.0
    unit: str = "°"
    servo_deg_per_s: float = 300.0
    rings: bool = True  # it carries enough weight to swing after a move


@dataclass(frozen=True)
class ArmDesign:
    name: str
    kinematics: Kinematics
    joints: tuple[Joint, ...]
    base_distance_mm: float  # from the board's centre, towards the top of the picture
    flag_mm: tuple[float, float, float]  # from the tool's tip: ahead, to the left, above
    clearance_mm: float  # between the tops of the pieces and whatever passes over them
    wake_s: float  # for the tool to regain its height once pulses return
    ringing_hz: tuple[float, float] = (3.5, 8.0)
    pwm_hz: float = 50.0
    stone_board_size: int = 7  # the largest gomoku board that it covers, with its trays
    stone_pitch_mm: float = 22.0

    @property
    def tick_us(self) -> float:
        """The PCA9685's step in pulse width, which its whole-number prescaler sets."""
        return round(CHIP_CLOCK_HZ / TICKS_PER_PERIOD / self.pwm_hz) / CHIP_CLOCK_HZ * 1e6


SCARA = ArmDesign(
    name="scara",
    kinematics=Scara(links_mm=(110, 110)),
    joints=(
        Joint("shoulder", neutral=-55, limits=(-125, 15), park=-112),
        Joint("elbow", neutral=88, limits=(22, 154), park=50),
        Joint(
            "lift",
            neutral=8,
            limits=(-1.5, 17.5),
            park=14,
            lowers=True,
            per_servo_degree=20 / 120,
            unit=" mm",
            servo_deg_per_s=600,
            rings=False,
        ),
    ),
    base_distance_mm=125,
    flag_mm=(0, 0, 50),
    clearance_mm=2.5,
    wake_s=0.02,
)

EEZY_MK2 = ArmDesign(
    name="eezy-mk2",
    kinematics=Parallelogram(links_mm=(135, 147, 87), shoulder_height_mm=92, tool_drop_mm=80),
    joints=(
        Joint("base", neutral=0, limits=(-36, 36), park=-34, per_servo_degree=0.5),
        Joint("shoulder", neutral=75, limits=(30, 125), park=50, lowers=True),
        Joint("elbow", neutral=-25, limits=(-80, 10), park=-18, lowers=True),
    ),
    base_distance_mm=235,
    flag_mm=(40, 0, 30),
    clearance_mm=10,
    wake_s=0.2,
)

FOUR_JOINT = ArmDesign(
    name="four-joint",
    kinematics=FourJoint(links_mm=(105, 100, 168), shoulder_height_mm=100),
    joints=(
        Joint("base", neutral=10, limits=(-62, 82), park=78),
        Joint("shoulder", neutral=80, limits=(20, 140), park=58, lowers=True),
        Joint("elbow", neutral=-60, limits=(-130, -10), park=-42, lowers=True),
        Joint("wrist", neutral=-100, limits=(-145, -45), park=-90, lowers=True),
    ),
    base_distance_mm=115,
    flag_mm=(0, 55, 30),
    clearance_mm=10,
    wake_s=0.2,
)

PRESETS = {design.name: design for design in (SCARA, EEZY_MK2, FOUR_JOINT)}
