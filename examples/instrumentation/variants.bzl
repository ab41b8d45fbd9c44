"""What the four languages' examples have in common. Each adds its own compile rules."""

load("@rules_formal//rules:defs.bzl", "instrumented_sources", "tla_binding", "tla_trace_check")

# Each is a source set, and the verdict that its runs must get: a pass, or a rejection at this very step.
VARIANTS = {
    "correct": "pass",
    "leak": "event:{alias}::leave",
    "lost_update": "event:{alias}::take",
}

def checked_variant(name, alias):
    """Instruments the source set `name`, as `<name>_copies`, and checks runs of the program `<name>_stress`.

    Args:
        name: A key of `VARIANTS`.
        alias: The language's half of the link IDs.
    """
    model = "//examples/instrumentation:"
    tla_binding(
        name = name + "_links",
        alias = alias,
        module = model + "Pool.tla",
        required = [alias + "::" + step for step in ["take", "cancel", "release", "leave"]],
        sources = [name],
        deps = [model + "model"],
    )
    instrumented_sources(name = name + "_copies", binding = name + "_links")
    tla_trace_check(
        name = name + "_test",
        size = "small",
        binding = name + "_links",
        config = model + "Pool.cfg",
        expect = VARIANTS[name].format(alias = alias),
        program = name + "_stress",
        runs = 3,
    )
