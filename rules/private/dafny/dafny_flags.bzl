"""The flags that a target may give Dafny. Any other might weaken the verdict, or read an undeclared file."""

STANDARD_LIBRARIES = "--standard-libraries"

# A file is read again by each file that includes it, and must mean the same there.
_LANGUAGE = [
    "--default-function-opacity",
    "--function-syntax",
    "--general-newtypes",
    "--general-traits",
    "--quantifier-syntax",
    "--reads-clauses-on-methods",
    "--type-system-refresh",
]

_PROOF = [
    "--allow-deprecation",
    "--cores",
    "--disable-nonlinear-arithmetic",
    "--enforce-determinism",
    "--error-limit",
    "--extract-counterexample",
    "--isolate-assertions",
    "--manual-lemma-induction",
    "--manual-triggers",
    "--relax-definite-assignment",
    "--show-proof-obligation-expressions",
    "--track-print-effects",
    "--warn-redundant-assumptions",
    "--warn-shadowing",
]

_EXACT = [STANDARD_LIBRARIES, "--warn-contradictory-assumptions=false"]

_INSTEAD = {
    "--allow-axioms": "List each in `trusted`.",
    "--allow-warnings": "Warnings never fail a check.",
    "--library": "Use `deps`.",
    "--resource-limit": "Use `resource_limit`.",
    "--verification-time-limit": "A verdict is cached, so it may not depend on time. Use `resource_limit`.",
    "--verify-included-files": "They always are.",
    "--warn-contradictory-assumptions": "It is on, unless it is given as =false.",
}

def _is_language(flag):
    return flag == STANDARD_LIBRARIES or flag.partition("=")[0] in _LANGUAGE

def _reading(flags):
    return sorted([flag for flag in flags if _is_language(flag) and flag != STANDARD_LIBRARIES])

def split_flags(flags, deps):
    """Checks a target's `dafny_flags`, and adds those that it inherits.

    Args:
        flags: The attribute.
        deps: The `DafnyInfo` of each dependency, by label.

    Returns:
        The flags about the language, and those about proofs.
    """
    for flag in flags:
        name, equals, value = flag.partition("=")
        if flag not in _EXACT and not (name in _LANGUAGE + _PROOF and (not equals or value.isalnum())):
            allowed = "Write each as --name or --name=value, from: " + ", ".join(sorted(_LANGUAGE + _PROOF + _EXACT))
            fail("`dafny_flags` may not have {}, since it could change what a pass means. {}".format(flag, _INSTEAD.get(name, allowed)))
    reading, origin = _reading(flags), "this target"
    for index, (label, dep) in enumerate(deps.items()):
        if index == 0 and not reading:
            reading, origin = _reading(dep.language_flags), label
        if _reading(dep.language_flags) != reading:
            fail("{} reads Dafny with the flags {}, but {} with {}. A file must mean the same wherever it is included, so give both the same `dafny_flags`.".format(origin, reading, label, _reading(dep.language_flags)))
    uses_standard = [each for each in [flags] + [dep.language_flags for dep in deps.values()] if STANDARD_LIBRARIES in each]
    return reading + ([STANDARD_LIBRARIES] if uses_standard else []), [flag for flag in flags if not _is_language(flag)]
