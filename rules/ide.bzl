"""What `formal ide` builds: where an editor finds the modules and the tools."""

load("//rules/private/common:providers.bzl", "TlaInfo")
load("//toolchains/shared:java.bzl", "JDK")
load("//toolchains/shared:tlc.bzl", "TLC")

def _editor_impl(target, ctx):
    if not ctx.rule.kind.lstrip("_").startswith(("tla_", "pluscal_", "tlc_", "apalache_")) or not hasattr(ctx.rule.attr, "tlc"):
        return []
    libraries = [each[TlaInfo] for each in [target] + getattr(ctx.rule.attr, "deps", []) if TlaInfo in each]
    modules = depset(transitive = [each.srcs for each in libraries]).to_list()
    jars = depset(transitive = [each.jars for each in libraries]).to_list()
    jdk, tlc = ctx.toolchains[JDK], ctx.toolchains[TLC].tlc
    description = ctx.actions.declare_file(ctx.label.name + ".editor.formal.json")
    ctx.actions.write(description, json.encode({
        "features": tlc.features.path,
        "jars": [jar.path for jar in jars],
        "java": jdk.java.path,
        "modules": [module.path for module in modules],
        "tlc": tlc.jar.path,
    }))
    return [OutputGroupInfo(formal_editor = depset([description, tlc.jar, tlc.features] + modules + jars, transitive = [jdk.files]))]

editor = aspect(implementation = _editor_impl, toolchains = [JDK, TLC])
