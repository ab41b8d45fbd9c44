using System;
using PChecker.Runtime.StateMachines;
using PChecker.Runtime.Values;

namespace PImplementation;

public sealed record tBox(long Content) : IPValue
{
    IPValue IPValue.Clone() => this;

    public bool Equals(IPValue other) => other is tBox box && box.Content == Content;
}

public static partial class GlobalFunctions
{
    static int calls;

    public static tBox Boxed(PInt n, StateMachine _) => new(n);

    public static PInt Unboxed(tBox box, StateMachine _) => box.Content;

    public static void Throw(StateMachine _) => throw new InvalidOperationException("out of order");

    public static void Quit(StateMachine _) => Environment.Exit(0);

    public static PInt CallsSoFar(StateMachine _) => ++calls;
}
