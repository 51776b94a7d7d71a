"""An arm as its drawing describes it, before anything has been measured.

Every joint is commanded in whole *ticks*, and its motor turns through *degrees*. A tick's size is
given for a servo that turns 180° in 2000 µs; a servo with another travel has a *gain* other than 1.
A gantry's axes share that model: read a degree as a millimetre of belt.
"""

from dataclasses import dataclass, replace

from ttt_pi.motion.claw import Claw
from ttt_pi.motion.drives import SERVOS, STEPPERS, Drive
from ttt_pi.motion.kinematics import Cartesian, FourJoint, Kinematics, Parallelogram, Scara
from ttt_pi.words import Message

NEUTRAL_PULSE_US = 1500.0
PULSE_US_PER_DEGREE = 2000 / 180
CHIP_CLOCK_HZ = 25e6
TICKS_PER_PERIOD = 4096
GANTRY_EDGE_MM = 3.0  # kept clear at each end of an axis, where the switches are
REFERENCE_REACH_MM = 200.0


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
    servo_travel_deg: float = 180.0  # from one end of the range of pulses to the other
    rings: bool = True  # it carries enough weight to swing after a move

    @property
    def title(self) -> Message:
        return Message(f"arm.{self.name}")


@dataclass(frozen=True)
class ArmDesign:
    name: str
    kinematics: Kinematics
    joints: tuple[Joint, ...]
    base_distance_mm: float  # from the board's centre, towards the top of the picture
    flag_mm: tuple[float, float, float]  # from the tool's tip: ahead, to the left, above
    clearance_mm: float  # between the tops of the pieces and whatever passes over them
    wake_s: float  # for the tool to regain its height once pulses return
    drive: Drive = SERVOS
    ringing_hz: tuple[float, float] = (3.5, 8.0)
    pwm_hz: float = 50.0
    pulse_range_us: tuple[float, float] = (500.0, 2500.0)
    held_us: tuple[tuple[int, float], ...] = ()  # the channel and pulse of servos that keep still
    stone_board_size: int = 7  # the largest gomoku board that it covers, with its trays
    stone_pitch_mm: float = 22.0
    settle_s: float = 0.09  # from the end of a swing to contact
    reach_mm: float = REFERENCE_REACH_MM  # roughly the furthest that it works from its base
    camera_height_mm: float = 300.0
    marker_scale: int = 1  # of the flag and the calibration sheet, for a camera that sees more
    tool: str = "magnet"
    claw: Claw | None = None  # if that is the tool
    plays_xiangqi: bool = False  # it covers an ordinary set, and lifts one piece over another

    @property
    def leverage(self) -> float:
        """How much further than the reference arm's its tool moves for a servo's error."""
        return self.reach_mm / REFERENCE_REACH_MM

    @property
    def degrees_per_tick(self) -> float:
        return self.drive.tick_mm or self.tick_us / PULSE_US_PER_DEGREE

    @property
    def gains(self) -> tuple[float, ...]:
        shortest_us, longest_us = self.pulse_range_us
        usual_deg = (longest_us - shortest_us) / PULSE_US_PER_DEGREE
        return tuple(joint.servo_travel_deg / usual_deg for joint in self.joints)

    @property
    def neutral_ticks(self) -> tuple[float, ...]:
        if self.drive.homes:
            return tuple(joint.neutral / self.degrees_per_tick for joint in self.joints)
        return (NEUTRAL_PULSE_US / self.tick_us,) * len(self.joints)

    @property
    def tick_us(self) -> float:
        """The PCA9685's step in pulse width, which its whole-number prescaler sets."""
        return round(CHIP_CLOCK_HZ / TICKS_PER_PERIOD / self.pwm_hz) / CHIP_CLOCK_HZ * 1e6


SCARA = ArmDesign(
    name="scara",
    kinematics=Scara(links_mm=(110, 110), levels_mm=(60, 90, 42)),
    joints=(
        Joint("shoulder", neutral=-55, limits=(-125, 23), park=-112),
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
    stone_board_size=5,
    stone_pitch_mm=24,
)

# The four-joint arm as it is sold, with a wrist that rolls and a claw.
SIX_SERVO = replace(
    FOUR_JOINT,
    name="six-servo",
    base_distance_mm=105,
    held_us=((4, NEUTRAL_PULSE_US),),
    stone_pitch_mm=25,
    tool="claw",
    claw=Claw(channel=5),
)

# It reaches furthest at the height of its shoulder, so the board lies on a box.
MEARM = ArmDesign(
    name="mearm",
    kinematics=Parallelogram(links_mm=(80, 80, 68), shoulder_height_mm=15, tool_drop_mm=21),
    joints=(
        Joint("base", neutral=0, limits=(-80, 80), park=-75),
        Joint("shoulder", neutral=60, limits=(5, 125), park=70, lowers=True),
        Joint("elbow", neutral=-35, limits=(-85, 15), park=-40, lowers=True),
    ),
    base_distance_mm=145,
    flag_mm=(0, 0, 45),
    clearance_mm=10,
    wake_s=0.2,
    stone_board_size=5,
    stone_pitch_mm=25,
    tool="claw",
    claw=Claw(channel=3),
)

LONG_SCARA = ArmDesign(
    name="long-scara",
    kinematics=Scara(links_mm=(280, 240)),
    joints=(
        Joint("shoulder", neutral=-53, limits=(-123, 17), park=-108),
        Joint("elbow", neutral=102, limits=(34, 166), park=62),
        replace(SCARA.joints[2], neutral=12, limits=(-2, 26), park=21, per_servo_degree=30 / 120),
    ),
    base_distance_mm=280,
    flag_mm=(0, 0, 50),
    clearance_mm=4,
    wake_s=0.3,  # the first pulse jerks a limp arm, and sets it ringing
    ringing_hz=(2.0, 4.8),
    pwm_hz=300,  # a chip whose clock is 8% fast still stays under a digital servo's 333 Hz
    stone_board_size=15,
    stone_pitch_mm=24,
    settle_s=0.4,
    reach_mm=480,
    camera_height_mm=540,
    marker_scale=2,
)


def with_travel(gantry: ArmDesign, travel_mm: tuple[float, float, float]) -> ArmDesign:
    """A gantry of that size. It parks with its bridge at the far end."""
    assert isinstance(gantry.kinematics, Cartesian)
    x, y, z = ((GANTRY_EDGE_MM, length - GANTRY_EDGE_MM) for length in travel_mm)
    middle_x, middle_y, lift = travel_mm[0] / 2, travel_mm[1] / 2, gantry.joints[-1]
    return replace(
        gantry,
        kinematics=replace(gantry.kinematics, travel_mm=travel_mm),
        joints=(
            Joint("x", neutral=middle_x, limits=x, park=middle_x, unit=" mm"),
            Joint("y", neutral=middle_y, limits=y, park=y[1] - 15, unit=" mm"),
            replace(lift, limits=z, park=min(lift.park, z[1])),
        ),
    )


GANTRY_TRAVEL_MM, XIANGQI_TRAVEL_MM = (500.0, 500.0, 40.0), (540.0, 500.0, 64.0)
GANTRY = with_travel(
    ArmDesign(
        name="gantry",
        kinematics=Cartesian(GANTRY_TRAVEL_MM, tool_drop_mm=8),
        joints=(
            Joint("z", neutral=22, limits=(0, 0), park=26, lowers=True, unit=" mm", rings=False),
        ),
        base_distance_mm=40,
        flag_mm=(0, 0, 50),
        clearance_mm=4,
        wake_s=0,
        drive=STEPPERS,
        stone_board_size=15,
        stone_pitch_mm=24,
        camera_height_mm=540,
        marker_scale=2,
    ),
    GANTRY_TRAVEL_MM,
)


def _for_xiangqi(design: ArmDesign) -> ArmDesign:
    """Its body stands 20 mm higher, and its camera sees a little more."""
    return replace(
        design, flag_mm=(0, 0, 70), camera_height_mm=600, tool="pump", plays_xiangqi=True
    )


# Their lifts carry a piece of 16 mm over another, and also press on the bare table, from which
# calibration measures the pieces' height.
XIANGQI_SCARA = replace(
    _for_xiangqi(LONG_SCARA),
    name="xiangqi-scara",
    kinematics=Scara(LONG_SCARA.kinematics.links_mm, levels_mm=(60.0,)),
    joints=(
        Joint("shoulder", neutral=-56, limits=(-128, 16), park=-108),
        LONG_SCARA.joints[1],
        replace(SCARA.joints[2], neutral=21, limits=(-6, 48), park=34, per_servo_degree=60 / 120),
    ),
    base_distance_mm=275,
)
XIANGQI_GANTRY = with_travel(
    replace(
        _for_xiangqi(GANTRY),
        name="xiangqi-gantry",
        kinematics=Cartesian(XIANGQI_TRAVEL_MM, tool_drop_mm=12, bridge_mm=75),
        joints=(replace(GANTRY.joints[2], neutral=32, park=46),),
    ),
    XIANGQI_TRAVEL_MM,
)

_KITS = (EEZY_MK2, FOUR_JOINT, SIX_SERVO, MEARM)
PRESETS = {
    design.name: design
    for design in (SCARA, *_KITS, LONG_SCARA, GANTRY, XIANGQI_SCARA, XIANGQI_GANTRY)
}
# The preset of the same family that plays xiangqi.
FOR_XIANGQI = {
    **dict.fromkeys((LONG_SCARA.name, XIANGQI_SCARA.name), XIANGQI_SCARA),
    **dict.fromkeys((GANTRY.name, XIANGQI_GANTRY.name), XIANGQI_GANTRY),
}
