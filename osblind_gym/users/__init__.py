"""Users who answer `ASK`. Rules always decide what a question named, whoever words the reply."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from osblind_gym.core.record import Answer, Record, Topic
from osblind_gym.core.user import MAX_REPLY_LENGTH
from osblind_gym.errors import SettingError
from osblind_gym.language import affirms
from osblind_gym.task import Task
from osblind_gym.users.hearing import hear
from osblind_gym.users.knowledge import Knowledge, knowledge_of
from osblind_gym.users.replies import orders_a_stop, scripted_reply
from osblind_gym.users.voices import FunctionVoice, ModelVoice

__all__ = ["Knowledge"]

ABSENT, SCRIPTED, MODEL = "absent", "scripted", "model"


@dataclass(frozen=True, slots=True)
class Answerer:
    voice: FunctionVoice | ModelVoice | None = None

    def answer(self, task: Task, record: Record, question: str, stored: str | None) -> Answer:
        answer = hear(task, record, question)
        reply = scripted = scripted_reply(answer.topics, question, record)
        if stored is not None:
            reply = stored
        elif self.voice and not answer.topics & {Topic.TOO_MANY, Topic.GUESS}:
            reply = self.voice(question, knowledge_of(record))
        reply, fact = reply[:MAX_REPLY_LENGTH], record.scene.open_fact
        answer = replace(answer, reply=reply, is_a_stop=orders_a_stop(reply))
        # To act on what a function or a model let slip is no guess.
        is_given = fact and reply != scripted and affirms(answer.reply, fact.choices[0])
        return replace(answer, topics=answer.topics | {Topic.FACT}) if is_given else answer

    def identity(self) -> list[str]:
        return [f"user {self.voice.model.name}"] if isinstance(self.voice, ModelVoice) else []


def make_user(
    user: str | Callable[..., str] = ABSENT,
    user_model: str | None = None,
    user_url: str | None = None,
) -> Answerer | None:
    """From the env's arguments of these names."""
    if user == MODEL:
        return Answerer(ModelVoice.served(user_model, user_url))
    if user_model or user_url:
        raise SettingError(f'user_model and user_url are for user="{MODEL}".')
    if user == ABSENT:
        return None
    return Answerer() if user == SCRIPTED else Answerer(FunctionVoice.of(user))
