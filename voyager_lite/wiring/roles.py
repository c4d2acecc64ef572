"""From settings and plug-ins to the roles of an agent."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from voyager_lite.agent.critic import StateCritic
from voyager_lite.agent.guest import AgentGuest
from voyager_lite.agent.loop import Agent
from voyager_lite.agent.retrieval import DefaultRetriever
from voyager_lite.curriculum import Frontier, RandomOrder, TaskList
from voyager_lite.curriculum.challenges import CheapestFirst
from voyager_lite.curriculum.structures import Expeditions
from voyager_lite.jobs import setup
from voyager_lite.jobs.commit_messages import handover
from voyager_lite.jobs.curriculum import FeatureList
from voyager_lite.jobs.initializer import ModelInitializer
from voyager_lite.jobs.job import Job
from voyager_lite.jobs.placed import WorldMap
from voyager_lite.learner import Learner
from voyager_lite.lifecycle.gate import Gate
from voyager_lite.llm.baselines import NoCritic, OneGoal, Subgoals
from voyager_lite.llm.coder import ModelCoder
from voyager_lite.llm.critic import ModelCritic
from voyager_lite.llm.curriculum import ModelCurriculum
from voyager_lite.llm.dialogue import Dialogue
from voyager_lite.llm.models import PROMPTS, Models
from voyager_lite.llm.prompts import read_overrides
from voyager_lite.parsing.briefs import Brief, brief_text, read_brief
from voyager_lite.parsing.names import tidy
from voyager_lite.parsing.streams import STREAM
from voyager_lite.records import Goal
from voyager_lite.roles import Coder, Critic, Curriculum, Situation
from voyager_lite.settings import Settings
from voyager_lite.store.writer import Store
from voyager_lite.wiring.challenges import WorldChallenges, open_world_practice
from voyager_lite.wiring.inputs import task_file
from voyager_lite.wiring.plugins import Hosted, Plugins
from voyager_lite.wiring.prompts import bot_reference, prompts_for
from voyager_lite.wiring.worlds import WorldEpisode
from voyager_lite.world import World
from voyager_lite.world.rules.vocabulary import vocabulary_of


def make_agent(store: Store, episode: WorldEpisode, own: Plugins) -> Agent[WorldEpisode]:
    """Each role is the user's plug-in if there is one, and otherwise what the settings say."""
    settings, world = store.settings, episode.world
    store.knowledge.facts.by_analogy = "analogy" not in settings.without
    factory = RoleFactory(store, world)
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
        job = Job(store, gate, factory.vocabulary, factory.initializer, WorldMap(world))
        curriculum = FeatureList(toward, not is_learner, lambda: handover(store.journal))
    critic, memory = roles.get("critic") or factory.critic(), roles.get("memory")
    return Agent(
        store,
        episode,
        curriculum,
        coder,
        critic,
        gate,
        retriever,
        memory,
        job,
        challenges,
        practice,
    )


class RoleFactory:
    """The roles that an open run's settings call for."""

    def __init__(self, store: Store, world: World) -> None:
        self.store, self.bot = store, type(world.bot)
        self.vocabulary = vocabulary_of(world.rules.book)
        self.has_structures = bool(world.rules.book.structures)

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
        path = self.store.folder / task_file(settings)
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
