"""One reply of each family, read at 1920x1080."""

from functools import partial

from speakers import fence, tool_call, worker

from osblind_gym.agents import evocua, openai, opencua, uitars
from osblind_gym.agents._claude_actions import as_code
from osblind_gym.agents._model import chat_grammar, qwen_agent, sections
from osblind_gym.agents._model.frames import Frame
from osblind_gym.agents.agent_s2 import skills
from osblind_gym.agents.agent_s2 import worker as s2_worker
from osblind_gym.interface.actions import compile_script
from osblind_gym.models.reply import Reply

SCREEN = (1920, 1080)


def events(code):
    return compile_script(code, SCREEN, (0, 0))[0]


def from_claude(action, rounding=int, **given):
    return as_code(Frame(SCREEN, (1280, 720), rounding), action, given)


def from_openai(**action):
    return openai.as_code(Frame(SCREEN, SCREEN, round), action)


def from_uitars(call, coordinates="qwen25vl"):
    reply = Reply(f"Thought: Hm.\nAction: {call}")
    return "\n".join(uitars.parse(uitars.frame_of(SCREEN, coordinates), reply).actions)


def from_opencua(code, coordinates="qwen25"):
    frames = partial(opencua.frame_for, SCREEN, coordinates)
    return sections.parse(frames, Reply(f"## Action:\nGo.\n## Code:\n{fence(code)}")).actions[0]


def from_evocua(reply="", coordinates="relative", **arguments):
    frame = qwen_agent.frame_of(SCREEN, coordinates, 32)
    return "\n".join(evocua.parse(frame, Reply(reply or tool_call(**arguments))).actions)


def from_s1(code, coordinates, factor):
    frames = partial(evocua.frame_of_s1, SCREEN, coordinates, factor)
    return sections.parse(frames, Reply(f"```\n{code}\n```")).actions[0]


def from_chat(code, size):
    return chat_grammar.parse(Frame(SCREEN, size, round), "", Reply(fence(code))).actions[0]


def from_s2(call, *points):
    answers = iter(points)

    class Grounder:
        def find(self, description):
            return skills.parse_point(Frame(SCREEN, (1366, 768), round), Reply(next(answers)))

    choice = s2_worker.parse(Reply(worker(call)))
    return getattr(skills.Skills(Grounder(), []), choice.skill)(**choice.arguments)
