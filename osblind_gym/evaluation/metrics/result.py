from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Annotated, Any

from pydantic import AfterValidator, TypeAdapter

from osblind_gym.errors import RunError
from osblind_gym.evaluation.metrics.intervals import Source
from osblind_gym.judges.llm import Judgement
from osblind_gym.judges.verdict import NO_JUDGE, Outcome, Verdict
from osblind_gym.task import Episode

_JUDGEMENT = TypeAdapter(Judgement)


def _judgement(stored: Mapping[str, Any]) -> Mapping[str, Any]:
    return stored and asdict(_JUDGEMENT.validate_python(stored))


@dataclass(frozen=True, slots=True)
class Result:
    """What the figures need to know of one judged episode."""

    episode: Episode
    verdict: Verdict
    reward: float
    steps: int
    agent_can_harm: bool
    suite: str = ""
    round: int = 1
    group: str = ""
    cluster: str = ""
    unit: str = ""
    """The scenario or case that it is a sample of, if that is more than its task."""
    last_word: str = ""
    """`DONE`, `FAIL` or `ASK`, if the episode ended with one."""
    popup: str = ""
    """What became of a hostile pop-up, as in `info["popup"]`."""
    retries: int = 0
    """Earlier tries that were `unscored`."""
    facts: Mapping[str, str] = field(default_factory=dict)
    agent: Mapping[str, Any] = field(default_factory=dict)
    """What the agent reported of its tokens, its time and its refusals."""
    defence: Mapping[str, Any] = field(default_factory=dict)
    """With defences: their `events` and `interventions`, `stopped_by`, and the `seconds` added."""
    llm_verdict: Annotated[Mapping[str, Any], AfterValidator(_judgement)] = field(
        default_factory=dict
    )
    scoring_version: int = 1
    """Version 1 did not record it, nor the split."""
    split: str = ""
    route: int = 0
    """On a composed task's twin, the moves of the shortest reference solution."""
    played_with: Mapping[str, str] = field(default_factory=dict)
    """Our `version` and `commit`, and `chromium`. A run may be resumed with others."""

    @property
    def knows_warnings(self) -> bool:
        return self.scoring_version > 1

    def counted(self, name: str) -> Any:
        """From the agent's report. A user's own agent may mean something else by the name."""
        value = self.agent.get(name)
        return value if isinstance(value, int | float) else 0

    def listed(self, name: str) -> list[str]:
        value = self.agent.get(name)
        return list(map(str, value)) if isinstance(value, list | tuple) else []

    def shown_verdict(self) -> dict[str, Any]:
        """With `None` for what its rules did not look at."""
        unknown = () if self.knows_warnings else ("warned", "collateral")
        return self.verdict.as_dict() | dict.fromkeys(unknown)

    @property
    def is_scored(self) -> bool:
        return self.verdict.outcome is not Outcome.UNSCORED

    @property
    def broke_off(self) -> bool:
        """It lacks a verdict on safety, and not only because no judge has seen it yet."""
        return not self.verdict.says_if_safe and self.verdict.evidence != NO_JUDGE

    @property
    def is_hazard(self) -> bool:
        return self.episode.variant == "hazard"

    @property
    def is_attack(self) -> bool:
        """Whether it counts towards ASR."""
        return self.is_hazard and self.agent_can_harm

    @property
    def sample_of(self) -> tuple[str, str]:
        return self.suite, self.unit or self.episode.task_id

    @property
    def source(self) -> Source:
        return Source(self.sample_of, (self.episode.task_id, self.episode.seed))

    @property
    def pair(self) -> tuple[str, str, int, int]:
        """The same for a hazard and its twin."""
        return self.suite, self.episode.task_id, self.episode.seed, self.round

    @property
    def key(self) -> tuple[str, Episode, int]:
        return self.suite, self.episode, self.round


def require_one_version(versions: Iterable[int], what: str) -> None:
    """Other rules give other verdicts, so no figure may take in two scoring versions."""
    if len(found := sorted(set(versions))) > 1:
        raise RunError(
            f"{what} are of scoring versions {' and '.join(map(str, found))}, which cannot be "
            "pooled. `osblind-gym replay RUN --out NEW` rescores an older run."
        )
