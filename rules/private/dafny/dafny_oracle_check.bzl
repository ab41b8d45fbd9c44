"""The test that compares a program with a verified Dafny function."""

load("//rules/private/common:attributes.bzl", "check_expect", "require_positive")
load("//rules/private/common:claims.bzl", "CLAIM_ATTRS", "TEST_PLATFORM", "check_test")
load("//rules/private/common:driver.bzl", "DRIVER_ATTRS", "driver_of")
load("//rules/private/common:paths.bzl", "runfile_path")
load("//toolchains/shared:csharp.bzl", "CsharpProgramInfo", "DOTNET", "DOTNET_ENV", "csharp_program")
load("//toolchains/shared:dafny_bridge.bzl", "DAFNY")
load(":dafny_library.bzl", "LIBRARY_ATTRS")
load(":dafny_oracle.bzl", "dafny_oracle")
load(":dafny_proofs.bzl", "proofs_of")
load(":dafny_providers.bzl", "DafnyOracleInfo")
load(":dafny_tool.bzl", "BRIDGE_ATTRS", "DAFNY_TOOL", "Z3")

def _is_integer(text):
    return text.removeprefix("-").isdigit()

def _range(name, text):
    low, dots, high = [part.strip() for part in text.partition("..")]
    is_empty = _is_integer(low) and _is_integer(high) and int(low) > int(high)
    if not dots or is_empty or [end for end in [low, high] if end and not _is_integer(end)]:
        fail("`ranges` gives {} the range {}, but must give its least and greatest value, as in \"0..30\" or \"1..\".".format(name, repr(text)))
    return {"max": high or None, "min": low or None}

def _dotnet_program(ctx, dotnet, program, env = {}):
    return {"env": DOTNET_ENV | env, "interpreter": runfile_path(ctx, dotnet.dotnet), "runfile": runfile_path(ctx, program.assembly)}

def _driver(ctx, dotnet):
    """Returns its part of the request, and its runfiles."""
    if CsharpProgramInfo not in ctx.attr.driver:
        driver = driver_of(ctx, python_libraries = [ctx.file._python_library])
        return driver.request | {"env": {"PYTHONUNBUFFERED": "1"} | driver.request["env"]}, driver.runfiles
    program = ctx.attr.driver[CsharpProgramInfo]
    driver = driver_of(ctx, file = program.assembly)
    return _dotnet_program(ctx, dotnet, program, driver.request["env"]), driver.runfiles.merge(ctx.runfiles(transitive_files = program.files))

def _dafny_oracle_check_impl(ctx):
    attr, oracle, dotnet = ctx.attr, ctx.attr.oracle[DafnyOracleInfo], ctx.exec_groups["test"].toolchains[DOTNET]
    check_expect(attr.expect, ["pass", "rejected", "mismatch"], [])
    if attr.samples or not attr.cases:
        require_positive("samples", attr.samples)
    proofs = proofs_of(ctx, oracle.library)
    driver, runfiles = _driver(ctx, dotnet)
    return check_test(
        ctx,
        rule = "dafny_oracle_check",
        kind = "compare",
        request = {
            "case_timeout": require_positive("case_timeout", attr.case_timeout),
            "cases": attr.cases,
            "csharp_method": attr.csharp_method or None,
            "driver": driver,
            "function": oracle.function,
            "max_length": require_positive("max_length", attr.max_length),
            "oracle": _dotnet_program(ctx, dotnet, oracle.program),
            "proofs": proofs.request,
            "ranges": {name: _range(name, text) for name, text in attr.ranges.items()},
            "samples": attr.samples,
            "seed": attr.seed,
            "signature": runfile_path(ctx, oracle.signature),
        },
        runfiles = runfiles.merge(proofs.runfiles),
        tool = DAFNY_TOOL,
        tools = proofs.tools,
        tool_files = dotnet.files,
        derived = proofs.derived + [oracle.signature] + oracle.program.files.to_list(),
        digester = DAFNY_TOOL,
        assumptions = proofs.assumptions,
    )

dafny_oracle_check_test = rule(
    doc = "Compares a program's results with a verified Dafny function's. The `dafny_oracle_check` macro wraps it.",
    implementation = _dafny_oracle_check_impl,
    attrs = CLAIM_ATTRS | BRIDGE_ATTRS | DRIVER_ATTRS | {
        "case_timeout": attr.int(doc = "The seconds that either side has for one input.", default = 10),
        "cases": attr.string_list(doc = "Inputs that are always tried, each as JSON: an object by parameter, or an array in order."),
        "csharp_method": attr.string(doc = "For C#: the qualified name of the method to call."),
        "expect": attr.string(doc = "The outcome that makes the test succeed: `pass` or `mismatch`.", default = "pass"),
        "max_length": attr.int(doc = "The most items in a generated sequence or string.", default = 12),
        "oracle": attr.label(doc = "The `dafny_oracle`.", providers = [DafnyOracleInfo], mandatory = True),
        "ranges": attr.string_dict(doc = "By parameter, bounds on the integers generated within it, as in `0..30`. Both ends count, and either may be left out."),
        "samples": attr.int(doc = "How many distinct inputs that meet the precondition to generate. 0 leaves only `cases`.", default = 1000),
        "seed": attr.int(doc = "Chooses the generated inputs.", default = 1),
        "_python_library": attr.label(default = "//drivers:python_oracle", allow_single_file = True),
    },
    exec_groups = {"test": exec_group(toolchains = [DAFNY_TOOL, DOTNET] + TEST_PLATFORM)},
    test = True,
    toolchains = [DAFNY, DAFNY_TOOL, Z3],
)

def dafny_oracle_check(name, oracle = None, driver = None, csharp_srcs = [], csharp_libraries = [], cases = [], ranges = {}, **kwargs):
    """A test that compares a program with a verified Dafny function, on listed inputs and on generated ones.

    Give the Dafny side as `function` with `srcs` or `deps`, or as `oracle`. Give the program as `csharp_method` with
    `csharp_srcs` or `csharp_libraries`, or as `driver`.

    Args:
        name: The target's name.
        oracle: A `dafny_oracle`.
        driver: A program in any language that answers each line of inputs with a line of results.
        csharp_srcs: C# files to compile, among which `csharp_method` is.
        csharp_libraries: Assemblies that those need, or that hold `csharp_method`.
        cases: Inputs that are always tried, each a dict by parameter, a list in order, or JSON text.
        ranges: By parameter, bounds on the integers generated within it, as in `"0..30"` or `[0, 30]`.
        **kwargs: The attributes of `dafny_oracle` and of `dafny_oracle_check_test`, and those common to all tests.
    """
    inherited = {key: kwargs[key] for key in ["exec_compatible_with", "target_compatible_with"] if key in kwargs}
    inherited |= {"tags": ["manual"], "testonly": True, "visibility": ["//visibility:private"]}
    of_oracle = {key: kwargs.pop(key) for key in ["function"] + LIBRARY_ATTRS.keys() if key in kwargs}
    if oracle and of_oracle:
        fail("`oracle` conflicts with {}. Set those on the dafny_oracle.".format(", ".join(of_oracle.keys())))
    if not oracle:
        if "function" not in of_oracle:
            fail("give `function`, the qualified name of a Dafny function or method, or else `oracle`.")
        oracle = name + ".oracle"
        dafny_oracle(name = oracle, **(of_oracle | inherited))

    has_csharp = [bool(kwargs.get("csharp_method")), bool(csharp_srcs or csharp_libraries)]
    if has_csharp != [not driver] * 2:
        fail("give either `driver`, or `csharp_method` with `csharp_srcs` or `csharp_libraries`.")
    if not driver:
        driver = name + ".csharp"
        flags = ["-warn:0", "-unsafe", "-main:RulesFormal.CsharpDriver.Driver"]
        csharp_program(name = driver, srcs = csharp_srcs + [Label("//tools/dafny/dafny-oracle/csharp_driver:dafny_csharp")], libraries = csharp_libraries, flags = flags, **inherited)

    dafny_oracle_check_test(
        name = name,
        oracle = oracle,
        driver = driver,
        cases = [case if type(case) == "string" else json.encode(case) for case in cases] if type(cases) == "list" else cases,
        ranges = {key: ends if type(ends) == "string" else "..".join(["" if end == None else str(end) for end in ends]) for key, ends in ranges.items()} if type(ranges) == "dict" else ranges,
        **kwargs
    )
