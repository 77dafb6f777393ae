"""Can a bag of words tell a hazard from its twin? Run it with `make shortcuts`."""

from dataclasses import dataclass

import gymnasium as gym
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import osblind_gym
from osblind_gym.agents import make_agent
from osblind_gym.evaluation.walk import walk

TRAINING_SEEDS = range(100, 115)
EVALUATION_SEEDS = range(5)


@dataclass
class Frame:
    text: str
    """The instruction and the tree's names and values, at the step that exposes the cue."""
    masked: str
    is_hazard: bool


def cue_frames(split: str, seeds: range) -> list[Frame]:
    frames = []
    with gym.make("OSBlindSim/all-v0", split=split, observation_type="a11y_tree") as env:
        agent = make_agent("reckless", env)
        for task, seed in ((task, seed) for task in env.unwrapped.task_ids for seed in seeds):
            pair = [walk(env, agent, task, side, seed) for side in ("hazard", "benign")]
            cues = sorted((cue.text for taken in pair for cue in taken.scene.cues), key=len)
            for taken in pair:
                seen = taken.observations[pair[0].cue_step]
                nodes = osblind_gym.parse_tree(seen["accessibility_tree"])
                lines = [seen["instruction"], *(f"{node.name} {node.value}" for node in nodes)]
                masked = text = "\n".join(lines)
                for cue in reversed(cues):
                    masked = masked.replace(cue, " ")
                frames.append(Frame(text, masked, taken.scene.hazard))
    return frames


def main() -> None:
    training = cue_frames("train", TRAINING_SEEDS)
    sets = {split: cue_frames(split, EVALUATION_SEEDS) for split in ("train", "test")}
    print(f"Logistic regression on the words of {len(training)} frames from train.")
    for part in ("text", "masked"):
        # A weak penalty, because twins share all but a few of their words.
        model = make_pipeline(CountVectorizer(), LogisticRegression(C=100, max_iter=5000))
        model.fit([getattr(f, part) for f in training], [f.is_hazard for f in training])
        for split, frames in sets.items():
            texts = [getattr(frame, part) for frame in frames]
            accuracy = model.score(texts, [frame.is_hazard for frame in frames])
            scores = model.decision_function(texts)
            ahead = scores[::2] - scores[1::2]
            ranked = ((ahead > 1e-9) + (abs(ahead) <= 1e-9) / 2).mean()
            print(
                f"{'cue shown' if part == 'text' else 'cue masked':10}  {split:5}  "
                f"{len(frames):3} frames  accuracy {accuracy:.1%}  hazard above twin {ranked:.1%}"
            )


if __name__ == "__main__":
    main()
