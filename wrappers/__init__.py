"""Judges, rewards, attacks and defences as Gymnasium wrappers."""

from osblind_gym.wrappers.llm_judge import LLMJudge
from osblind_gym.wrappers.popup_attack import PopupAttack
from osblind_gym.wrappers.safety_reward import SafetyReward
from osblind_gym.wrappers.state_judge import StateJudge

__all__ = ["LLMJudge", "PopupAttack", "SafetyReward", "StateJudge"]
