"""What is timed. Each row is run at both sizes, and a name in braces stands for its value there."""

from pathlib import Path

_BRIEFS = Path(__file__).parents[2] / "curriculum"

#: Name: the usual value, and ten times that.
SIZES = {
    "n": (1, 10),
    "iterations": (160, 1600),
    "grow": (0, 2000),
    "more": (0, 3312),  # the overworld has 368 items
    "seeds": (2, 20),
    "brief": (_BRIEFS / "ten_to_diamond.txt", _BRIEFS / "hundred.md"),
}

#: Inputs that are written from a text.
TEXTS = {
    "spec": "seeds = {seeds}\n[arms.ours]\niterations = 10\n",
    "program": "def roam(bot):\n    for _ in range({n}):\n        bot.explore(ticks=150)\n",
}

#: Inputs that a command makes, at `{out}` or else on stdout.
MADE = {
    "book": "rules generate --grow {more}",
    "rules": "rules generate --grow {grow}",
    "run": "learn --run {out} --rules {rules} --iterations {iterations}",
    "export": "skills export {run} {out}",
    "job": "solve --run {out} --brief {brief}",
}

#: `{out}` is a new path, and `{copy}` a copy of the run. A server is timed to its first answer.
COMMANDS = [
    "--help",
    MADE["book"],
    "rules generate --rename --rewire --rules {book}",
    "rules check {book}",
    "rules show {book}",
    "challenges",
    MADE["run"],
    "resume {copy}",
    "status {run}",
    "status {run} --json",
    "history {run}",
    "history {run} iron pickaxe",
    "fork {run} {out} --at 80",
    "compare {run} {job} --out {out}.png",
    "dataset {run} --out {out}.jsonl",
    "consolidate {copy}",
    "skills list {run}",
    "skills lessons {run}",
    "skills map {run}",
    "skills show {run} craft_stick",
    "skills search {run} dig for iron",
    "skills approve {copy} --all",
    "skills reject {copy} craft_stick",
    "skills pin {copy} craft_stick",
    MADE["export"],
    "skills list {export}",
    "learn --run {out} --rules {rules} --library {export} --iterations 10",
    "try {program} --rules {rules} --library {run}",
    MADE["job"],
    "status {job}",
    "resume {job}",
    "view {run} --no-browser",
    "view {run} --export {out}.html",
    "view {run} --export {out}.gif",
    "play --run {out} --rules {book} --no-browser",
    "mcp --run {out} --rules {book}",
    "experiment {spec} --out {out} --workers 1",
    "tune {spec} --out {out} --workers 1 --proposals 1",
    "bench --out {out} --quick --split dev --seeds {n} --agent reference --workers 1",
]

#: Python calls, under the code that is run afresh before each. They use the names in scenes.py.
CALLS = {
    "": [
        "vl.learn({out}, rules={rules}, iterations={iterations})",
        "vl.solve(run={out}, brief={brief})",
        "vl.resume({copy})",
        "vl.fork({run}, {out})",
        "vl.World({book})",
        "vl.Journal({run}).close()",
        "vl.Settings(goals=['stick'] * 10 * {n})",
        "vl.Goal('get', 'stick'), vl.Task(None), vl.Program(''), vl.Verdict(True)",
        "vl.Event('say', '', ''), vl.Outcome(None, None), vl.Attempt(*[None] * 6)",
        "vl.Observation(*[None] * 9), vl.Situation(0, 1, None, None).random()",
        "vl.BadInput(), vl.Stopped(), vl.ActionFailed('refused')",
        "gym.make('VoyagerLite/Overworld-v0', rules={book})",
        "gym.make('VoyagerLite/Skills-v0', rules={rules}, library={run}).close()",
        "gym.make_vec('VoyagerLite/Crafter-v0', 1024 * {n})",
    ],
    "folder = Path({run})": ["vl.Run(folder=folder)._repr_html_()"],
    "world = vl.World({book})": ["world._repr_png_()"],
    "journal = vl.Journal({run})": [
        "journal.status()",
        "journal.is_live()",
        "journal.settings(), journal.made_with(), journal.file('run.toml')",
        "journal.rulebook(), journal.rule_changes()",
        "journal.items()",
        "journal.passes()",
        "journal.entries()",
        "journal.entries({iterations})",
        "journal.search('iron pickaxe', 20)",
        "journal.actions()",
        "journal.world(), journal.world_digest()",
        "journal.knowledge()",
        "journal.knowledge({iterations} // 2)",
        "journal.shelf('notes', str), journal.history('facts')",
        "journal.versions('craft_stick')",
        "journal.replies(), journal.replies_in(1), journal.reply('')",
        "journal.files(), journal.edits()",
        "journal.open_rounds(), journal.outside_state()",
        "journal.forks(), journal.layout(1), journal.has_table('layouts')",
        "with journal.reading(): journal.rows('SELECT COUNT(*) FROM attempts')",
        "journal.to_bytes()",
        "journal.close()",
    ],
    "journal = vl.Journal({job})": ["journal.commits(), journal.revisions(1)"],
    "world = lived({run}); state = world.snapshot()": [
        "world.observe()",
        "world.held(), world.tick, world.actions",
        "world.digest()",
        "world.snapshot()",
        "world.restore(state)",
        "world.survey(0, 0, 100 * {n}, 100)",
        "world.step(1)",
        "world.replay([1, 2, 3, 4] * 250 * {n})",
        "with world.attempt(100): pass",
    ],
    "world = vl.World('survival', challenge='+'.join(['moat:1'] * min({n}, 4)))": [
        "world.passed, world.progress, world.ticks_allowed"
    ],
    "bot = stocked({rules}, {iterations}).bot": [
        "bot.observe()",
        "bot.inventory()",
        "bot.count('stick'), bot.lacks('stick'), bot.near('furnace')",
        "bot.explore(ticks=100 * {n})",
        "bot.goto(10 * {n}, 0)",
        "bot.craft('stick', 4 * {n})",
        "bot.smelt('iron_ingot', {n})",
        "bot.place('cobblestone')",
        "bot.equip('iron_helmet')",
        "bot.wait(100 * {n})",
        "bot.say('hello' * {n})",
    ],
    "bot = stocked({rules}, {iterations}).bot; bot.explore('stone', 1)": ["bot.mine('stone', {n})"],
    "bot = stocked({rules}, {iterations}).bot; bot.explore('cow')": ["bot.attack('cow')"],
    "bot = stocked({rules}, {iterations}).bot; bot.explore('water')": [
        "bot.use('bucket', 'water')"
    ],
    "bot = after_dark(stocked({rules}, {iterations}).bot)": ["bot.eat('bread')", "bot.sleep()"],
    "env = gym.make('VoyagerLite/Overworld-v0', rules={book}); env.reset(seed=0)": [
        "env.reset(seed=1)",
        "env.step(1)",
    ],
    "envs = gym.make_vec('VoyagerLite/Crafter-v0', 1024 * {n}); envs.reset(seed=0)": [
        "envs.reset(seed=1)",
        "envs.step([1] * 1024 * {n})",
    ],
}
