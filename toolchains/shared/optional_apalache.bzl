"""For rules that use Apalache, which some machines lack.

A rule that lists `OPTIONAL_APALACHE` among its toolchains fetches Apalache wherever it can be had, used or not.
"""

APALACHE = Label("//toolchains:apalache_type")
OPTIONAL_APALACHE = config_common.toolchain_type(APALACHE, mandatory = False)

def apalache_jar_if_present(toolchains):
    """Returns the jar or None, given `ctx.toolchains` or those of an execution group."""
    return toolchains[APALACHE].jar if toolchains[APALACHE] else None

def apalache_jar(ctx, toolchains):
    """Like `apalache_jar_if_present`, but fails with the ways to get one."""
    return apalache_jar_if_present(toolchains) or fail("\n".join([
        "%s needs Apalache, but the packages profile has none, or RULES_FORMAL_APALACHE_JAR is `none`. Do one of these:" % ctx.label,
        "  - Set RULES_FORMAL_APALACHE_JAR to a release's lib/apalache.jar.",
        "  - Run `formal toolchain restore --profile upstream --tool apalache --directory DIR` where there is a network, and set RULES_FORMAL_MIRROR to DIR.",
        "  - Bring your own, with `formal.apalache` or `apalache_toolchain` (see docs/toolchains.md in rules_formal).",
    ]))
