"""From settings and plug-ins to the roles of an agent."""

import inspect
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from voyager_lite.agent.critic import StateCritic
from voyager_lite.agent.guest import AgentGuest
from voyager_lite.agent.loop import Agent
from voyager_lite.agent.retrieval import DefaultRetriever
from voyager_lite.curriculum import Frontier, RandomOrder, TaskList
from voyager_lite.curriculum.challenges import CheapestFirst
from voyager_lite.curriculum.structures import Expeditions
from voyager_lite.errors import BadInput
from voyager_lite.jobs import setup
from voyager_lite.jobs.commit_messages import handover
from voyager_lite.jobs.curriculum import FeatureList
from voyager_lite.jobs.initializer import ModelInitializer
from voyager_lite.jobs.job import Job
from voyager_lite.jobs.placed import Ground
from voyager_lite.learner import Learner
from voyager_lite.lifecycle.gate import Gate
from voyager_lite.llm.baselines import NoCritic, OneGoal, Subgoals
from voyager_lite.llm.coder import ModelCoder
from voyager_lite.llm.critic import ModelCritic
from voyager_lite.llm.curriculum import ModelCurriculum
from voyager_lite.llm.dialogue import Dialogue
from voyager_lite.llm.endpoint import Endpoint
from voyager_lite.llm.models import PROMPTS, Models, notify
from voyager_lite.llm.prompts import Prompts, read_overrides
from voyager_lite.parsing.briefs import Brief, brief_text, read_brief
from voyager_lite.parsing.names import suggestion, tidy
from voyager_lite.parsing.streams import STREAM
from voyager_lite.parsing.vocabulary import Vocabulary
from voyager_lite.records import Goal
from voyager_lite.roles import Coder, Critic, Curriculum, Situation
from voyager_lite.sandbox import describe_language
from voyager_lite.sandbox.primitives import primitives_of
from voyager_lite.settings import HUMAN, Settings, is_reference
from voyager_lite.store import Journal
from voyager_lite.store.writer import Store
from voyager_lite.wiring.challenges import WorldChallenges, open_world_practice
from voyager_lite.wiring.plugins import Hosted, Plugins
from voyager_lite.wiring.worlds import WorldEpisode
from voyager_lite.world import Bot
from voyager_lite.world.rules.vocabulary import vocabulary_of

CURRICULA = ("frontier", "random", "model", HUMAN, "one_goal", "subgoals")


def make_agent(store: Store, episode: WorldEpisode, own: Plugins) -> Agent[WorldEpisode]:
    """Each role is the user's plug-in if there is one, and otherwise what the settings say."""
    settings, world = store.settings, episode.world
    store.knowledge.facts.by_analogy = "analogy" not in settings.without
    factory = RoleFactory(store, vocabulary_of(world.rules.book), type(world.bot))
    factory.has_structures = bool(world.rules.book.structures)
    reference = bot_reference(factory.bot) if own else ""
    roles: Plugins = {r: Hosted(r, each, factory.models, reference) for r, each in own.items()}
    if whole_agent := roles.get("agent"):
        guest = AgentGuest(whole_agent.name, whole_agent, factory.vocabulary)
        roles = dict.fromkeys(("curriculum", "coder", "critic", "memory"), guest)
    coder = roles.get("coder") or factory.coder()
    is_learner = isinstance(own.get("coder", coder), Learner)
    retriever = roles.get("retriever")
    if not (retriever or is_learner or whole_agent) and settings.model_for("coder"):
        retriever = DefaultRetriever(factory.models, "facts" not in settings.without)
    challenges = None
    if settings.challenges:
        stream = store.journal.file(STREAM)
        challenges = WorldChallenges.listed_in(stream, episode.environment, settings.seed)
    practice = challenges.practice if challenges else open_world_practice(world)
    gate_critic = roles.get("critic") or factory.gate_critic()
    gate = Gate(episode.environment, gate_critic, settings.gate, challenges)

    def toward(pursued: tuple[str, ...]) -> Curriculum:
        return roles.get("curriculum") or factory.curriculum(pursued)

    curriculum, job = toward(()), None
    if settings.is_a_job:  # its features come first, and the usual curriculum finds steps to them
        job = Job(store, gate, factory.vocabulary, factory.initializer, Ground(world))
        curriculum = FeatureList(toward, not is_learner, lambda: handover(store.journal))
    critic, memory = roles.get("critic") or factory.critic(), roles.get("memory")
    optional = retriever, memory, job, challenges, practice
    return Agent(store, episode, curriculum, coder, critic, gate, *optional)


@dataclass
class RoleFactory:
    """The roles that an open run's settings call for."""

    store: Store
    vocabulary: Vocabulary
    bot: type
    has_structures: bool = False

    @cached_property
    def models(self) -> Models:
        """Ask any role's model with `models.ask(role, template, **values)`."""
        settings, folder = self.store.settings, self.store.folder / PROMPTS
        overrides = read_overrides(folder) if settings.prompts else {}
        return Models(self.store, prompts_for(settings, self.bot, overrides))

    def curriculum(self, pursued: tuple[str, ...] = ()) -> Curriculum:
        settings = self.store.settings
        match tidy(settings.curriculum):
            case "frontier" if settings.challenges:
                return CheapestFirst(settings.skills)
            case "frontier" if self.has_structures:
                return Expeditions(Frontier(pursued, settings.weights))
            case "frontier":
                return Frontier(pursued, settings.weights)
            case "random":
                return RandomOrder()
            case "one_goal":
                return OneGoal()
            case "model" | "human":
                return ModelCurriculum(self.models, settings.without, pursued, self.vocabulary)
            case "subgoals":
                planner = ModelCurriculum(self.models, settings.without, vocabulary=self.vocabulary)
                return Subgoals(planner, self.store.journal)
        path = self.store.folder / _task_file(settings)
        return TaskList(read_brief(brief_text(path), str(path), self.vocabulary, stored=True).goals)

    def coder(self) -> Coder:
        settings = self.store.settings
        if settings.coder != "model":
            return Learner("errors" not in settings.without)
        dialogue = Dialogue(settings.without, self.store.journal, settings.history)
        return ModelCoder(coder_name(settings), self.models, dialogue)

    def initializer(self, situation: Situation) -> tuple[Brief, Sequence[Goal]]:
        """A job's brief with its goals and, if a model plans, some first steps."""
        settings = self.store.settings
        text = self.store.journal.file(setup.brief_file(settings))
        brief = setup.brief_of_job(settings, text, self.vocabulary)
        if not setup.has_a_planner(settings):
            return brief, ()
        planner = ModelCurriculum(self.models, settings.without)
        return ModelInitializer(planner, self.vocabulary).plan(brief, situation)

    def critic(self) -> Critic:
        settings = self.store.settings
        match settings.critic:
            case "model" | "human":
                return ModelCritic(self.models, StateCritic(), settings.without)
            case "no_error":
                return NoCritic(earliest=1)
            case "none":
                return NoCritic(earliest=settings.rounds)
        return StateCritic()

    def gate_critic(self) -> Critic:
        """Rehearsals are judged by state. Only a goal in prose needs the model."""
        critic = self.critic()
        if isinstance(critic, ModelCritic):
            return replace(critic, without=(), explains=False)
        return StateCritic()


def coder_name(settings: Settings) -> str:
    return settings.model_for("coder") if settings.coder == "model" else Learner.name


def prompts_for(settings: Settings, bot: type, overrides: Mapping[str, str]) -> Prompts:
    """The templates, with all that is fixed for a run. `overrides` are the user's own."""
    return Prompts(
        overrides,
        bot=describe_bot(bot),
        without=settings.without,
        skills_kept=settings.skills,
        has_challenges=bool(settings.challenges),
        rounds=settings.rounds,
        ticks=settings.ticks,
    )


def describe_bot(bot: type = Bot) -> dict[str, Any]:
    """The Bot's API for a prompt, from its signatures and docstrings."""

    def text(documented: object) -> str:
        return " ".join((inspect.getdoc(documented) or "").split())

    def signature(name: str) -> str:
        parameters = primitives_of(bot)[name].signature.parameters.values()
        return f"{name}({', '.join(str(p.replace(annotation=p.empty)) for p in parameters)})"

    defined = (name for base in reversed(bot.__mro__) for name in vars(base))
    names = [name for name in dict.fromkeys(defined) if name in primitives_of(bot)]
    methods = [(signature(name), text(getattr(bot, name))) for name in names]
    return {"summary": text(bot), "methods": methods, "is_assisted": issubclass(bot, Bot)}


def bot_reference(bot: type) -> str:
    """The Bot's API and the sandbox's language, as a guest or a plug-in reads them."""
    described = describe_bot(bot)
    methods = (f"bot.{signature}\n    {text}" for signature, text in described["methods"])
    return "\n".join([described["summary"], "", *methods, "", describe_language()])


def check_bot(settings: Settings, plugged: Collection[str]) -> None:
    """Refuse a Bot that the coder cannot write for. `plugged` are the roles that plug-ins play."""
    is_learner = settings.coder != "model" and {"coder", "agent"}.isdisjoint(plugged)
    if is_learner and settings.bot == "basic" and not settings.challenges:
        raise BadInput(
            "the built-in learner needs the assisted Bot outside challenges. Use --bot assisted, "
            "or give --challenges, a --model or a coder of your own"
        )


def check_models(settings: Settings) -> None:
    """Refuse a model that could never be asked, before a folder is made for it."""
    if settings.api_base and not settings.models_used():
        raise BadInput("--api-base needs --model")
    if settings.replay:
        Journal(settings.replay).close()
        return
    for model in settings.models_used():
        if Endpoint(model, settings, notify).cost(1, 1) is None and settings.max_cost is not None:
            raise BadInput(
                f"the price of {model} is unknown, so max_cost cannot be kept. "
                "Set price in a config file, or use --max-tokens or --max-calls."
            )


def copies(settings: Settings, vocabulary: Vocabulary) -> dict[str, str]:
    """The run's own copies of its task list and its prompts, with which it can be moved."""
    overrides = read_overrides(Path(settings.prompts)) if settings.prompts else {}
    prompts = {f"{PROMPTS}/{name}": text for name, text in overrides.items()}
    return prompts | _task_copy(settings, vocabulary)


def _task_file(settings: Settings) -> str:
    return f"tasks{Path(settings.curriculum).suffix}"


def _task_copy(settings: Settings, vocabulary: Vocabulary) -> dict[str, str]:
    if tidy(settings.curriculum) in CURRICULA or is_reference(settings.curriculum):
        return {}
    path = Path(settings.curriculum)
    if ".py" in path.suffix:
        raise BadInput(
            f"the curriculum {path} is Python, not a task list. Name its class: {path}:Name"
        )
    if not path.is_file():
        hint = suggestion(settings.curriculum, CURRICULA)
        raise BadInput(f"the curriculum {path} is not {', '.join(CURRICULA)} or a file.{hint}")
    text = brief_text(path)
    read_brief(text, str(path), vocabulary).tell_caveat()
    return {_task_file(settings): text}
