"""Compiles one version of the dispatcher for each check that runs it."""

load("//examples/private:rust.bzl", "rust_binary", "rust_library")

def _program(name, main, code, runtime, code_deps = []):
    rust_library(name = name + "_code", srcs = [code], crate_name = "dispatcher", deps = code_deps)
    rust_binary(name = name, srcs = [main], deps = [name + "_code", runtime])

def stress(name, copies):
    _program(name, "stress.rs", copies + ".sources", ":formal_recorder", code_deps = [":formal_recorder"])

def replay(name, code):
    _program(name, "replay.rs", code, ":formal_driver")

def price(name, code):
    _program(name, "price.rs", code, ":formal_oracle")
    return {"driver": name}
