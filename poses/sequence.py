"""A moving sequence: positions that follow one another on the breath, round after round."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from poses.body.skeleton import OTHER_SIDE, Side
from poses.cautions import Caution
from poses.side_slots import Name, Sentence
from poses.template import TOP_LEVEL, Body, FrozenModel, Slug, Template

Breath = Literal["in", "out"]
# The planned pace: each move takes half a breath.
HALF_BREATH_S = 3.5
FEWEST_POSITIONS = 2
MOST_POSITIONS = 40
MOST_BREATHS = 20
# A recorded move keeps at most this many bodies between its two positions.
MOST_PATH_BODIES = 12
_Level = Annotated[int, Field(ge=1, le=TOP_LEVEL)]


class Position(FrozenModel):
    """One position, and the move into it. `{side}` in a call is the side that leads the round."""

    name: Name
    pose: Slug | None = None  # the catalogue's pose; None for one that it does not have
    side: Literal["leading", "other"] | None = None  # the side of a two-sided pose, against the one that leads
    breath: Breath  # neighbours with the same breath share it
    call: Sentence = ""  # the move, without the breath
    breaths: Annotated[int, Field(ge=0, le=MOST_BREATHS)] = 0  # whole breaths to stay for
    easier_pose: Slug | None = None  # what beginners take instead, if it is another pose
    easier_call: Sentence = ""  # empty when beginners do the same
    also: Annotated[tuple[Slug, ...], Field(max_length=8)] = ()  # other poses that count as it
    via: Annotated[tuple[Slug, ...], Field(max_length=8)] = ()  # poses that people may pass through on the way here
    optional: bool = False  # many people leave it out, or never stop in it
    # Only a recorded position has these. Its bodies all face the same way, with the lowest joint near y = 0.
    template: Template | None = None  # as it was shown, with the left side leading
    path: Annotated[tuple[Body, ...], Field(max_length=MOST_PATH_BODIES)] = ()  # on the way here, evenly in time
    move_s: Annotated[float, Field(gt=0, le=60)] | None = None  # how long the move took

    @model_validator(mode="after")
    def _has_a_body(self) -> Self:
        if self.pose is None and self.template is None:
            raise ValueError(f"the position {self.name!r} has neither a pose nor a recorded body")
        return self

    @property
    def poses(self) -> tuple[str, ...]:
        """Every pose that counts as this position, its own first."""
        return tuple(dict.fromkeys(slug for slug in (self.pose, self.easier_pose, *self.also) if slug))

    def pose_for(self, easier: bool) -> str | None:
        return self.easier_pose if easier and self.easier_pose else self.pose

    def call_for(self, easier: bool) -> str:
        return self.easier_call if easier and self.easier_call else self.call

    def side_for(self, leading: Side) -> Side | None:
        return self.side and (leading if self.side == "leading" else OTHER_SIDE[leading])


class SequenceTemplate(FrozenModel):
    """One version of a sequence. A round is one pass through its positions, from the last one or from `begins_in`."""

    slug: Slug
    name: Name
    level: _Level = TOP_LEVEL  # the lowest at which it is offered
    full_level: _Level = 1  # below this, members take the beginners' variants
    two_sided: bool = False  # the other side leads every second round
    faces: Literal["front", "side", "diagonal"] = "front"
    begins_in: Slug | None = None  # the pose that `enter` leads into
    enter: Sentence = ""
    leave: Sentence = ""  # from the last position
    skip: tuple[Caution, ...] = ()  # these swap it for `instead`
    care: tuple[Caution, ...] = ()  # these ask for the beginners' variants
    instead: Slug | None = None  # a sequence or, if there is none of that name, a pose
    positions: Annotated[tuple[Position, ...], Field(min_length=FEWEST_POSITIONS, max_length=MOST_POSITIONS)]
    starter: bool = False  # written by a model, and not approved by an instructor
    version: int = 0  # the store numbers versions from 1
    shipped: bool = False  # a starter as a release made it, with no edit. The store says so

    def has_same_content(self, other: "SequenceTemplate | None") -> bool:
        """Whether two sequences are equal, apart from `version` and `shipped`, which the store sets."""
        return other is not None and self == other.model_copy(update={"version": self.version, "shipped": self.shipped})

    @property
    def is_recorded(self) -> bool:
        return any(position.template for position in self.positions)

    def planned_move_s(self, index: int) -> float:
        """How long the move into a position takes at the planned pace."""
        positions, first, last = self.positions, index, index
        if recorded_s := positions[index].move_s:
            return recorded_s
        while first > 0 and positions[first - 1].breath == positions[index].breath:
            first -= 1
        while last + 1 < len(positions) and positions[last + 1].breath == positions[index].breath:
            last += 1
        return HALF_BREATH_S / (last - first + 1)

    def planned_stay_s(self, index: int) -> float:
        return 2 * HALF_BREATH_S * self.positions[index].breaths

    @property
    def planned_round_s(self) -> float:
        return sum(self.planned_move_s(index) + self.planned_stay_s(index) for index in range(len(self.positions)))

    def leading_side(self, round_number: int) -> Side:
        """The side that leads a round. Rounds are numbered from 1."""
        return "right" if self.two_sided and round_number % 2 == 0 else "left"
