"""Compiles one version of the dispatcher for each check that runs it."""

load("//examples/private:csharp.bzl", "csharp_binary")

def stress(name, copies):
    csharp_binary(name = name, srcs = ["Stress.cs", copies])

def replay(name, code):
    csharp_binary(name = name, srcs = ["Replay.cs", code])

# buildifier: disable=unused-variable
def price(name, code):
    # An oracle check calls C# without a driver.
    return {"csharp_method": "Jobs.Dispatcher.Price", "csharp_srcs": [code]}
