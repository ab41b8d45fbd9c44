"""Seeded small protocols, for comparing the engines. Unlike the fuzzer's machines they have cycles, and cfgs vary."""

import random

HEAD = r"""EXTENDS Naturals, FiniteSets, Sequences, TLC
CONSTANTS Node, None
VARIABLES pc, n, sent, owner, queue, last
vars == <<pc, n, sent, owner, queue, last>>
Init == /\ pc = [p \in Node |-> "idle"] /\ n \in {0, 1} /\ sent = {} /\ owner = None /\ queue = <<>> /\ last = 0
Mine(p) == {m \in sent : m.from = p}
Symmetry == Permutations(Node)
"""
PLACES = ['"idle"', '"wait"', '"busy"']
# `$` stands for a small number, and `#pc` for a place.
GUARDS = [
    *["pc[p] = #pc"] * 5,
    "pc[p] /= #pc",
    "n = $",
    "n < $ + 1",
    "owner = None",
    "owner = p",
    "owner /= p",
    "Mine(p) = {}",
    r"\E m \in sent : m.from /= p",
    r"\A q \in Node \ {p} : pc[q] /= #pc",
    "queue /= <<>> /\\ Head(queue) = p",
    "Len(queue) < $",
    r"n = $ \/ pc[p] = #pc",
]
UPDATES = {
    "pc": ["pc' = [pc EXCEPT ![p] = #pc]", r"\E to \in {#pc, #pc} : pc' = [pc EXCEPT ![p] = to]"],
    "n": ["n' = (n + 1) % 3", "n' = $", r"n' \in 0..n", "n' = IF owner = p THEN n ELSE Cardinality(Mine(p))"],
    "sent": [r"sent' = sent \cup {[from |-> p, odd |-> n % 2]}", r"sent' = sent \ Mine(p)", "sent' = {}"],
    "owner": ["owner' = p", "owner' = None", r"owner' \in {owner, p}", r"owner' = CHOOSE q \in Node : TRUE"],
    "queue": [
        "queue' = IF Len(queue) < 2 THEN Append(queue, p) ELSE queue",
        "queue' = IF queue = <<>> THEN queue ELSE Tail(queue)",
        "queue' = SelectSeq(queue, LAMBDA q : q /= p)",
    ],
    "last": ["last' = n % 2"],
}
VIEWS = ["<<pc, n, sent, owner, queue>>", "<<pc, n % 2, sent, owner, queue, last>>", "<<sent, pc, Len(queue), owner>>"]


class Draw(random.Random):
    def __init__(self, seed: int):
        super().__init__(seed)
        self.actions = [f"A{index}" for index in range(self.randint(2, 5))]

    def filled(self, templates: list[str]) -> str:
        text = self.choice(templates)
        while "$" in text or "#pc" in text:
            text = text.replace("$", str(self.randrange(3)), 1).replace("#pc", self.choice(PLACES), 1)
        return f"({text})"

    def action(self, name: str) -> str:
        changed = [it for it in UPDATES if self.random() < (0.8 if it == "pc" else 0.25)]
        parts = [self.filled(GUARDS) for _ in range(self.choice([0, 1, 1, 2]))]
        parts += [self.filled(UPDATES[it]) if it in changed else f"UNCHANGED {it}" for it in UPDATES]
        return f"{name}(p) == " + " /\\ ".join(parts)

    def predicate(self) -> str:
        if self.random() < 0.15:
            return f"(ENABLED {self.choice(self.actions)}(p))"
        return self.filled(GUARDS)

    def of_nodes(self, formula: str) -> str:
        return f"(\\{self.choice('AE')} p \\in Node : {formula})"

    def fairness(self, action: str) -> str:
        kind = f"{self.choice('WS')}F_{self.choice(['vars', 'vars', 'pc', '<<n, owner>>'])}"
        return self.choice([rf"(\A p \in Node : {kind}({action}(p)))", rf"{kind}(\E p \in Node : {action}(p))"])

    def temporal(self, depth: int) -> str:
        if depth and self.random() < 0.3:
            connective = self.choice(["=>", "\\/", "/\\"])
            return f"({self.temporal(depth - 1)} {connective} {self.temporal(depth - 1)})"
        one, other, step = self.predicate(), self.predicate(), f"{self.choice(self.actions)}(p)"
        forms = [f"[]<>{one}", f"<>[]{one}", f"<>{one}", f"({one} ~> {other})", f"[]({one} => <>[]{other})"]
        return self.choice([*forms, f"[]<><<{step}>>_vars", f"<>[][~{step}]_vars", f"WF_vars({step})"])


def generated(seed: int) -> tuple[str, str]:
    """The body of a module, and its cfg."""
    draw = Draw(seed)
    lines = [HEAD, *map(draw.action, draw.actions)]
    lines.append(r"Next == \E p \in Node : " + " \\/ ".join(f"{name}(p)" for name in draw.actions))
    config = ["SPECIFICATION Spec", f"CONSTANTS None = None Node = {draw.choice(['{a, b}'] * 3 + ['{a, b, c}'])}"]

    def define(section: str, name: str, formula: str, chance: float) -> None:
        if draw.random() < chance:
            lines.append(f"{name} == {formula}")
            config.append(f"{section} {name}")

    is_liveness = draw.random() < 0.6
    fair = [draw.fairness(name) for name in draw.actions if is_liveness and draw.random() < 0.7]
    lines.append(" /\\ ".join(["Spec == Init", "[][Next]_vars", *fair]))
    if is_liveness:
        define("PROPERTY", "Live", draw.of_nodes(draw.temporal(1)), 1)
    else:
        define("INVARIANT", "Safe", draw.of_nodes(" \\/ ".join(draw.predicate() for _ in range(3))), 0.7)
        of_step = draw.of_nodes(f"{draw.predicate()} => {draw.filled(GUARDS)}'")
        define("PROPERTY", "Steps", f"[][{of_step}]_n", 0.2)
        define("VIEW", "View", draw.choice(VIEWS), 0.4)
        config += ["SYMMETRY Symmetry"] * (draw.random() < 0.5)
    define("CONSTRAINT", "Small", draw.filled(["Cardinality(sent) < 2", "Len(queue) < 2", "n + last < 3"]), 0.3)
    define("ACTION_CONSTRAINT", "Slow", draw.filled(["n' <= n + 1", r"owner' \in {owner, None} \/ n = $"]), 0.15)
    config.append(f"CHECK_DEADLOCK {'TRUE' if draw.random() < 0.15 else 'FALSE'}")
    return "\n".join(lines), "\n".join(config) + "\n"
