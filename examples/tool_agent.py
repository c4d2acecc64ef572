"""A tool-calling agent: one model, with no curriculum, retriever or rounds around it.

voyager-lite learn --model NAME --plugin agent=examples/tool_agent.py:ToolAgent
"""

import json

from voyager_lite import Program

SYSTEM = """You play a crafting game. Collect as many different items as you can.
Reply with one tool call, as JSON and nothing else:
{"tool": "look"}: what you hold and see
{"tool": "search", "query": WORDS}: your skills, which a program can call by name
{"tool": "run", "goal": "get 1 ITEM", "code": "def name(bot): ..."}: run a program
"""


class ToolAgent:
    metered = True  # it calls no model but situation.model, so the run's tokens are known

    def __init__(self, remember=6, calls=5):
        self.remember, self.calls = remember, calls

    def act(self, situation):
        """Call tools until the model runs a program, which ends the iteration."""
        history = situation.state.setdefault("history", ["The game begins."])
        for _ in range(self.calls):
            del history[: -self.remember]
            reply = situation.model.ask("\n\n".join(history), SYSTEM + situation.bot_reference)
            try:
                call = json.loads(reply[reply.find("{") : reply.rfind("}") + 1])
            except ValueError:
                call = None
            match call:
                case {"tool": "run", "goal": str(goal), "code": str(code)}:
                    return goal, Program(code)
                case {"tool": "search", "query": str(query)}:
                    found = situation.knowledge.library.search(query, 3)
                    result = "".join(skill.source for skill in found) or "Nothing was found."
                case {"tool": "look"}:
                    result = str(situation.observation)
                case _:
                    result = "That was no tool call."
            history.append(f"You: {reply[:200]}\nResult: {result[:1000]}")
        return None, Program("", fault=f"no program in {self.calls} tool calls")

    def observe(self, attempt, situation):
        events = " ".join(event.text for event in attempt.outcome.events[-5:])
        result = "It passed." if attempt.verdict.passed else attempt.verdict.critique
        told = f"You ran a program for {attempt.task.goal}. {result} {events}"
        situation.state["history"].append(told[:1000])
