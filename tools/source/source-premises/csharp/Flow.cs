using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.FlowAnalysis;
using Microsoft.CodeAnalysis.Operations;

namespace RulesFormal.Premises;

/// <summary>Copies Roslyn's control-flow graph, and adds the edges that it leaves out: exceptions and <c>finally</c>.</summary>
internal sealed partial class Flow
{
    private const int MaxNodes = 200_000;

    private readonly Subject subject;
    private readonly IOperation root;
    private readonly ControlFlowGraph blocks;
    private readonly Dictionary<(int, Resume?), int> entries = [];
    private readonly Dictionary<(ControlFlowRegion, Resume?), int> landings = [];
    private readonly Queue<(BasicBlock, Resume?)> pending = [];
    private readonly int exit;

    private List<int> ends = [];
    private BasicBlock block;
    private Resume? resume;

    public Flow(Subject subject, IOperation root, bool isBound)
    {
        (this.subject, this.root, gate, effect) = (subject, root, subject.Gate, subject.Effect);
        blocks = root switch
        {
            IMethodBodyOperation body => ControlFlowGraph.Create(body),
            IConstructorBodyOperation body => ControlFlowGraph.Create(body),
            IBlockOperation body => ControlFlowGraph.Create(body),
            _ => throw new Objection(false, root.Syntax, "a use of the gate in an initializer is outside the rule"),
        };
        captures = blocks.Blocks.SelectMany(each => each.Operations).OfType<IFlowCaptureOperation>().ToLookup(each => each.Id, each => each.Value);
        Graph = new Graph(root.Syntax.SyntaxTree.FilePath, [], isBound, false);
        Note(root.Syntax, "enters");
        exit = Graph.Add([], "exit", null);
        block = blocks.Blocks[0];
        GoTo(Entry(block.Ordinal, null));
        while (pending.TryDequeue(out var next))
        {
            Objection.Need(Graph.Nodes.Count < MaxNodes, root.Syntax, "a method that is this large is outside the rule");
            (block, resume) = next;
            ends = [entries[(block.Ordinal, resume)]];
            LowerBlock();
        }
    }

    public Graph Graph { get; }

    private void Emit(SyntaxNode at, object happening) => ends = [Graph.Add(ends, happening, at.GetLocation())];

    private void Note(SyntaxNode at, string note) => Emit(at, new { note });

    private void GoTo(int target)
    {
        foreach (int end in ends) Graph.Nodes[end].Next.Add(target);
        ends = [];
    }

    /// <summary>A block has one copy for each way to go on after the <c>finally</c> blocks that hold it.</summary>
    private int Entry(int ordinal, Resume? then)
    {
        if (!entries.TryGetValue((ordinal, then), out int node))
        {
            entries[(ordinal, then)] = node = Graph.Add([], "join", null);
            pending.Enqueue((blocks.Blocks[ordinal], then));
        }
        return node;
    }

    private void LowerBlock()
    {
        foreach (var operation in block.Operations) Visit(operation);
        if (block.Kind == BasicBlockKind.Exit)
        {
            GoTo(exit);
            return;
        }
        if (block.ConditionalSuccessor is { } conditional)
        {
            var (yes, no) = Test(block.BranchValue!);
            var (taken, rest) = block.ConditionKind == ControlFlowConditionKind.WhenTrue ? (yes, no) : (no, yes);
            ends = taken;
            Follow(conditional, null);
            ends = rest;
            Follow(block.FallThroughSuccessor!, null);
            return;
        }
        if (block.BranchValue is { } value) Visit(value);
        Follow(block.FallThroughSuccessor!, block.BranchValue?.Syntax);
    }

    private void Follow(ControlFlowBranch branch, SyntaxNode? value)
    {
        if (ends.Count == 0) return;
        switch (branch.Semantics)
        {
            case ControlFlowBranchSemantics.Regular or ControlFlowBranchSemantics.Return:
                if (branch.Destination!.Kind == BasicBlockKind.Exit)
                {
                    // Roslyn keeps no position for a `return` without a value.
                    var at = value?.GetLocation() ?? root.Syntax.GetLastToken().GetLocation();
                    ends = [Graph.Add(ends, new { note = "returns" }, at)];
                }
                int target = Entry(branch.Destination.Ordinal, resume);
                foreach (var region in branch.FinallyRegions.Reverse()) target = Entry(region.FirstBlockOrdinal, new Resume(target, resume));
                GoTo(target);
                break;
            case ControlFlowBranchSemantics.StructuredExceptionHandling:
                GoTo(resume!.Target);
                break;
            case ControlFlowBranchSemantics.Throw or ControlFlowBranchSemantics.Rethrow:
                if (value is not null) Note(value, "throws");
                GoTo(Landing(block.EnclosingRegion, resume));
                break;
            default:
                throw new Objection(false, value ?? root.Syntax, $"a branch of the kind {branch.Semantics} is outside the rule");
        }
    }

    private void MayThrow(SyntaxNode at)
    {
        var here = ends;
        Note(at, "throws");
        GoTo(Landing(block.EnclosingRegion, resume));
        ends = here;
    }

    /// <summary>Where an exception goes that leaves the region.</summary>
    private int Landing(ControlFlowRegion region, Resume? then)
    {
        if (region.EnclosingRegion is not { } outer) return exit;
        if (region.Kind != ControlFlowRegionKind.Try) return Landing(outer, region.Kind == ControlFlowRegionKind.Finally ? then!.Outer : then);
        if (outer.Kind == ControlFlowRegionKind.TryAndFinally)
        {
            return Entry(outer.NestedRegions[1].FirstBlockOrdinal, new Resume(Landing(outer, then), then));
        }
        if (landings.TryGetValue((region, then), out int node)) return node;
        landings[(region, then)] = node = Graph.Add([], "join", null);
        var handlers = outer.NestedRegions.Skip(1).ToList();
        Graph.Nodes[node].Next.AddRange(handlers.Select(handler => Entry(handler.FirstBlockOrdinal, then)));
        if (!handlers.Any(each => each.ExceptionType!.SpecialType == SpecialType.System_Object || each.ExceptionType.IsFramework("System.Exception")))
        {
            Graph.Nodes[node].Next.Add(Landing(outer, then));
        }
        return node;
    }

    /// <summary>Where control goes at the end of the innermost <c>finally</c>, and of those around it.</summary>
    private sealed record Resume(int Target, Resume? Outer);
}
