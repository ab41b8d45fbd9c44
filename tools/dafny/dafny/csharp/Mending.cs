using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;
using System.Threading;
using System.Threading.Tasks;
using Microsoft.Boogie;
using Dafny = Microsoft.Dafny;
using Opcode = Microsoft.Boogie.BinaryOperator.Opcode;

namespace RulesFormal.DafnyBridge;

/// <summary>
/// Stands between Dafny and Boogie, and weakens the facts that Dafny 4.11.0 assumes without cause. Each change only takes
/// away, so none can make a false proof pass. tools/dafny/known_faults.toml describes the faults.
/// </summary>
sealed class Mending : Dafny.IProgramVerifier
{
    // Dafny translates with static state.
    readonly SemaphoreSlim turn = new(1);

    public static void Install(Dafny.Compilation compilation) =>
        typeof(Dafny.Compilation).GetField("verifier", BindingFlags.Instance | BindingFlags.NonPublic)!.SetValue(compilation, new Mending());

    public async Task<IReadOnlyList<IVerificationTask>> GetVerificationTasksAsync(
        ExecutionEngine engine, Dafny.ResolutionResult resolution, Dafny.ModuleDefinition module, CancellationToken cancellation)
    {
        await turn.WaitAsync(cancellation);
        try
        {
            var mended = await Dafny.DafnyMain.LargeStackFactory.StartNew(() => Mend(Translate(resolution.ResolvedProgram, module)), cancellation);
            return await engine.GetVerificationTasks(mended, cancellation);
        }
        finally
        {
            turn.Release();
        }
    }

    static Program Translate(Dafny.Program program, Dafny.ModuleDefinition module)
    {
        Dafny.Type.ResetScopes();
        var flags = new Dafny.BoogieGenerator.TranslatorFlags(program.Options) { InsertChecksums = false, ReportRanges = false };
        return new Dafny.BoogieGenerator(program.Reporter, program.ProofDependencyManager, flags).DoTranslation(program, module);
    }

    static Program Mend(Program program)
    {
        foreach (var declaration in program.TopLevelDeclarations)
        {
            switch (declaration)
            {
                case Implementation implementation:
                    implementation.Blocks.ToList().ForEach(GuardHypotheses);
                    break;
                case Axiom { Comment: { } comment, Expr: ForallExpr frame } when comment.StartsWith("frame axiom for "):
                    RequireBothHeaps(frame);
                    break;
                case Procedure procedure when procedure.Name.StartsWith("CheckWellformed$$"):
                    procedure.Ensures.Where(each => each.Free).ToList().ForEach(each => each.Condition = ExceptOwnCall(each.Condition, procedure));
                    break;
            }
        }
        return program;
    }

    /// <summary>
    /// An induction hypothesis, or a `forall` statement that calls a lemma, is `callable && (typed && required ==> ensured)`.
    /// That makes its precondition's functions callable on values of any type, so this puts `typed` before all of it.
    /// </summary>
    static void GuardHypotheses(Block block)
    {
        var isPending = false;
        foreach (var command in block.Cmds)
        {
            isPending |= command is AssignCmd { Lhss: [var target] } && target.DeepAssignedIdentifier.Name.StartsWith("$initHeapForallStmt#");
            if (isPending && command is AssumeCmd { Expr: ForallExpr hypothesis } && !hypothesis.Dummies[0].Name.StartsWith("$o"))
            {
                isPending = false;
                Guard(hypothesis);
            }
        }
    }

    static void Guard(ForallExpr hypothesis)
    {
        if (Operands(hypothesis.Body, Opcode.And) is not [_, var last])
        {
            return;
        }
        var types = Operands(last, Opcode.Imp) is [var antecedent, _] ? Conjuncts(antecedent).Where(IsTypeTest).ToList() : [];
        if (types.Count > 0)
        {
            hypothesis.Body = Expr.Imp(Expr.And(types), hypothesis.Body);
        }
    }

    static bool IsTypeTest(Expr conjunct) =>
        CalledName(conjunct)?.StartsWith("$Is") == true
        || (Operands(conjunct, Opcode.Le) is [var bound, IdentifierExpr] && CalledName(bound) == "LitInt")
        || Operands(conjunct, Opcode.Neq) is [IdentifierExpr, IdentifierExpr { Name: "null" }];

    /// <summary>A function with `reads *` keeps its value between two heaps only if its arguments exist in both.</summary>
    static void RequireBothHeaps(ForallExpr frame)
    {
        foreach (var either in Operands(frame.Body, Opcode.Imp).Take(1).SelectMany(Conjuncts).OfType<NAryExpr>())
        {
            if (Operands(either, Opcode.Or) is [_, _] && Calls(either).Any(name => name.StartsWith("$IsAlloc")))
            {
                either.Fun = new BinaryOperator(either.tok, Opcode.And);
            }
        }
    }

    /// <summary>While a function's postcondition is proved, the call that is being defined must not count as proved.</summary>
    static Expr ExceptOwnCall(Expr fact, Procedure check)
    {
        var callable = check.Name["CheckWellformed$$".Length..] + "#canCall";
        var parameters = check.InParams.Where(each => Regex.IsMatch(each.Name, @"^this$|#\d+$")).ToList();
        Expr Weakened(Expr part)
        {
            if (part is NAryExpr call && CalledName(call) == callable)
            {
                var same = call.Args.TakeLast(parameters.Count).Zip(parameters, Expr (given, own) => Expr.Eq(given, Expr.Ident(own)));
                return Expr.Or(Expr.And([.. same]), call);
            }
            switch (part)
            {
                case NAryExpr { Fun: BinaryOperator { Op: Opcode.Or } } excepted when CalledName(excepted.Args[1]) == callable:
                    break;
                case NAryExpr composite:
                    Enumerable.Range(0, composite.Args.Count).ToList().ForEach(index => composite.Args[index] = Weakened(composite.Args[index]));
                    break;
                case LetExpr let:
                    let.Body = Weakened(let.Body);
                    break;
                case OldExpr old:
                    old.Expr = Weakened(old.Expr);
                    break;
                case BinderExpr binder:
                    binder.Body = Weakened(binder.Body);
                    break;
            }
            return part;
        }
        return Weakened(fact);
    }

    static Expr[] Operands(Expr expression, Opcode wanted) =>
        expression is NAryExpr { Fun: BinaryOperator applied } binary && applied.Op == wanted ? [.. binary.Args] : [];

    static IEnumerable<Expr> Conjuncts(Expr expression) =>
        Operands(expression, Opcode.And) is [var left, var right] ? Conjuncts(left).Concat(Conjuncts(right)) : [expression];

    static string? CalledName(Expr expression) => (expression as NAryExpr)?.Fun is FunctionCall call ? call.FunctionName : null;

    static IEnumerable<string> Calls(Expr expression) =>
        expression is NAryExpr applied ? applied.Args.SelectMany(Calls).Append(applied.Fun.FunctionName) : [];
}
